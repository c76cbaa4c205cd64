import array
import datetime
import pathlib
import sqlite3
import sys


def date(value):
    moment = datetime.datetime(1970, 1, 1) + datetime.timedelta(milliseconds=value)
    return moment.isoformat(" ", "milliseconds").removesuffix(".000")


def time(value):
    return date(value)[11:]


def label(labels, takes_any_name):
    unknown = None if takes_any_name else max(labels, key=len, default="") + "?"
    return lambda value: labels[int(value)] if 0 <= value < len(labels) and value % 1 == 0 else unknown


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


COLUMNS = [
{%- for field in program.fields %}
    ({{ literals::unicode_string(field.attribute.name()) }}, {% if field.reads() == Reads::Code %}float
    {%- else if let Some(labels) = field.attribute.categories() %}label({{ self::python_list(labels.iter()) }}, {% if field.takes_any_name() %}True{% else %}False{% endif %})
    {%- else if let Some(DateFormat::Time) = field.attribute.date_format() %}time
    {%- else if field.attribute.date_format().is_some() %}date{% else %}float{% endif %}),
{%- endfor %}
]
numbers = iter(array.array("d", sys.stdin.buffer.read()))
count = int(next(numbers))
tested = [COLUMNS[int(next(numbers))] for _ in range(int(next(numbers)))]
rows = [[row, *(None if value != value else cell(value) for (_, cell), value in zip(tested, numbers))] for row in range(count)]

query = pathlib.Path(__file__).with_name("rule.sql").read_bytes().decode()
*schemas, table = map(quoted, {{ self::python_list(table.iter()) }})
table = ".".join([*schemas, table])
database, names = sqlite3.connect(":memory:"), ['"treegen row"', *(quoted(name) for name, _ in tested)]
for schema in schemas:
    database.execute(f"ATTACH ':memory:' AS {schema}")
database.execute(f"CREATE TABLE {table} ({', '.join(names)})")
database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(names))})", rows)
labels = {label: index for index, label in enumerate({{ self::python_list(program.class.categories().unwrap_or_default().iter()) }})}
sys.stdout.reconfigure(encoding="utf-8")
for row in sorted(database.execute(query)):
    answer, *probabilities{% if program.explains() %}, rule{% endif %} = row[len(names) :]
    number = labels.get(answer, answer)
    print(number, number, *probabilities{% if program.explains() %}, "\t" + rule{% endif %})
print(0)
