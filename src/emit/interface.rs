//! The types that generated source declares, read back from its text, and how two versions of them differ.

use rustc_hash::FxHashMap;

use crate::error::{listed, quoted};

/// The features or an enum: its name, and each member's name with its type, if it has one.
pub(crate) struct Declared {
    pub name: String,
    pub members: Vec<(String, String)>,
}

/// How a language lays out a declaration. Each function gets one line without its indentation and comment.
pub(crate) struct DeclarationLines {
    /// The type's name, if the line opens one. It is empty if the closing line has it.
    pub opening: fn(&str) -> Option<&str>,
    pub member: fn(&str) -> Option<(&str, &str)>,
    pub is_closing: fn(&str) -> bool,
}

impl DeclarationLines {
    pub fn read(&self, source: &str) -> Vec<Declared> {
        let mut types = Vec::new();
        let mut current = None::<Declared>;
        for line in source.lines().map(str::trim).filter(|line| !line.starts_with(['/', '#', '"'])) {
            let line = [" /*", "  #"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line));
            if (self.is_closing)(line) || (self.opening)(line).is_some() {
                types.extend(current.take().map(|mut declared| {
                    if declared.name.is_empty() {
                        declared.name = line.trim_matches(['}', ';', ' ']).to_owned();
                    }
                    declared
                }));
                current = (self.opening)(line).map(|name| Declared { name: name.to_owned(), members: Vec::new() });
            } else if let Some((declared, (name, ty))) = current.as_mut().zip((self.member)(line)) {
                declared.members.extend((!name.is_empty()).then(|| (name.to_owned(), ty.to_owned())));
            }
        }
        types.into_iter().chain(current).collect()
    }
}

pub(super) fn between<'a>(line: &'a str, start: &str, end: &str) -> Option<&'a str> {
    line.strip_prefix(start)?.strip_suffix(end)
}

/// What callers of the old types would notice, a sentence each.
pub(crate) fn changes(old: &[Declared], new: &[Declared]) -> Vec<String> {
    let mut changes = Vec::new();
    for (before, after) in
        old.iter().filter_map(|before| Some((before, new.iter().find(|after| after.name == before.name)?)))
    {
        let places = |declared: &Declared| -> FxHashMap<String, usize> {
            declared.members.iter().enumerate().map(|(place, (name, _))| (name.clone(), place)).collect()
        };
        let old_places = places(before);
        let new_places = places(after);
        let names = |declared: &Declared, is_listed: &dyn Fn(&String, usize) -> bool| -> Vec<String> {
            let members = declared.members.iter().enumerate().filter(|(place, (name, _))| is_listed(name, *place));
            members.map(|(_, (name, _))| name.clone()).collect()
        };
        let was = |name: &String| old_places.get(name).copied();
        let findings = [
            ("loses", names(before, &|name, _| !new_places.contains_key(name))),
            ("gains", names(after, &|name, _| was(name).is_none())),
            ("has another position for", names(after, &|name, place| was(name).is_some_and(|old| old != place))),
            (
                "has another type for",
                names(after, &|name, place| {
                    was(name).is_some_and(|old| before.members[old].1 != after.members[place].1)
                }),
            ),
        ];
        let findings = findings.into_iter().filter(|(_, names)| !names.is_empty());
        changes.extend(findings.map(|(change, names)| format!("{} {change} {}", quoted(&after.name), listed(names))));
    }
    changes
}
