"""A corner of MeSH in NLM's XML, and documents about it."""

from es_ake.vocabulary.build import build_vocabulary

TREE_NUMBERS = {
    "Neoplasms": ["C04"],
    "Skin Diseases": ["C17"],
    "Breast Neoplasms": ["C04.588", "C17.800"],
    "Lung Neoplasms": ["C04.894"],
}
DISEASES = [
    {"title": name, "text": f"{name} are common. We treated {name.lower()} in patients, and {name.lower()} recurred."}
    for name in ("Breast neoplasms", "Breast neoplasms", "Lung neoplasms")
]


def install_mesh(home, monkeypatch):
    records = "".join(
        f"<DescriptorRecord><DescriptorUI>D{number}</DescriptorUI>"
        f"<DescriptorName><String>{name}</String></DescriptorName>"
        f"<TreeNumberList>{''.join(f'<TreeNumber>{place}</TreeNumber>' for place in places)}</TreeNumberList>"
        "</DescriptorRecord>"
        for number, (name, places) in enumerate(TREE_NUMBERS.items())
    )
    (home / "desc.xml").write_text(f"<DescriptorRecordSet>{records}</DescriptorRecordSet>")
    monkeypatch.setenv("ES_AKE_HOME", str(home))
    build_vocabulary("mesh", home / "desc.xml", home)
