import csv
import io


def fetch(client, path, **filters):
    answer = client.get(f"/reports/{path}", filters)
    assert answer.status_code == 200
    return answer.getvalue()


def csv_rows(client, name, **filters):
    return list(
        csv.DictReader(io.StringIO(fetch(client, f"{name}.csv", **filters).decode("utf-8-sig")))
    )


def cells(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]
