//! Real database engines, each with a server of its own for one script.

use std::sync::Mutex;

use crate::tools;

/// `pg_virtualenv` gives every server the same name.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Engine {
    Sqlite,
    Postgres,
    Duckdb,
    Mariadb,
}

/// It listens on a socket in the test's folder, and on no port.
const MARIADB: &str = r#"set -e
mkdir data
mariadbd --no-defaults --user="$(id -un)" --datadir="$PWD/data" --socket="$PWD/socket" --skip-networking \
    --skip-grant-tables --character-set-server=utf8mb4 > server.log 2>&1 &
trap "kill $!; wait" EXIT
client="mariadb --no-defaults --socket=$PWD/socket --default-character-set=utf8mb4"
for _ in $(seq 600); do $client -e 'CREATE DATABASE d' 2> /dev/null && break; sleep 0.1; done
$client --batch --raw --skip-column-names d < script.sql
"#;

impl Engine {
    pub fn installed() -> impl Iterator<Item = Self> {
        [Self::Sqlite, Self::Postgres, Self::Duckdb, Self::Mariadb].into_iter().filter(|engine| engine.is_installed())
    }

    pub fn is_installed(self) -> bool {
        tools::has(match self {
            Self::Sqlite => "sqlite3",
            Self::Postgres => "pg_virtualenv",
            Self::Duckdb => "duckdb",
            Self::Mariadb => "mariadbd",
        })
    }

    pub fn dialect(self) -> &'static str {
        if self == Self::Mariadb { "mysql" } else { "standard" }
    }

    pub fn name(self, name: &str) -> String {
        let quote = if self == Self::Mariadb { "`" } else { "\"" };
        format!("{quote}{}{quote}", name.replace(quote, &quote.repeat(2)))
    }

    pub fn text(self, text: &str) -> String {
        let escaped = if self == Self::Mariadb { text.replace('\\', "\\\\") } else { text.to_owned() };
        format!("'{}'", escaped.replace('\'', "''"))
    }

    /// The cells of each row that the script prints. NULL is `NULL`.
    pub fn run(self, script: &str) -> Vec<Vec<String>> {
        let (settings, command) = match self {
            Self::Sqlite => (".mode tabs\n.nullvalue NULL\n", "sqlite3 -bail -batch -init script.sql :memory: .exit"),
            Self::Postgres => (
                "\\pset fieldsep '\\t'\n\\pset null NULL\n",
                "pg_virtualenv psql -X -q -A -t -v ON_ERROR_STOP=1 -f script.sql",
            ),
            Self::Duckdb => (".separator \"\\t\"\n", "duckdb -bail -list -noheader -f script.sql"),
            Self::Mariadb => ("", "sh mariadb.sh"),
        };
        let folder = tools::folder(&[("script.sql", &format!("{settings}{script}")), ("mariadb.sh", MARIADB)]);
        let _turn = (self == Self::Postgres).then(|| ONE_AT_A_TIME.lock());
        let printed = tools::run(folder.path(), command);
        let is_from_wrapper = |line: &&str| line.starts_with("Creating new PostgreSQL") || line.starts_with("Dropping");
        let rows = printed.lines().filter(|line| !is_from_wrapper(line));
        rows.map(|line| line.split('\t').map(str::to_owned).collect()).collect()
    }
}
