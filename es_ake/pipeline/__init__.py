"""The stages that an extractor runs around a method: reading, matching, curation, selection and making keywords."""
