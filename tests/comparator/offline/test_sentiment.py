from django.core.management import call_command


def test_a_spreadsheet_of_reviews_is_judged_row_by_row(tmp_path):
    source, result = tmp_path / "reviews.csv", tmp_path / "judged.csv"
    source.write_text(
        "Reviews\n\nID;Text\n1;Great sound, but a flimsy cable\n2;Das ist nicht gut\n"
    )

    call_command("sentiment", source, output=result)

    header, english, german = result.read_text().splitlines()
    assert header == "id,sentiment,aspects"
    assert english.endswith(",sound:+;cable:-")
    assert german == "2,,"
