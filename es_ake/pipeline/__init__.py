"""The stages that an extractor runs around a method: analysis, curation, selection and making keywords."""
