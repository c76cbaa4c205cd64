//! The lines that `--skip-lines` passes over.

use std::ops::Range;

use super::lines::end_of_line;
use crate::error::{Error, Result, counted, quoted};

/// Runs of line numbers from 1, in rising order and apart from each other.
#[derive(Clone, Default)]
pub(super) struct SkippedLines(Vec<Range<usize>>);

impl SkippedLines {
    /// From lists such as `2`, `2-3,7` and `120-`.
    pub fn new(lists: &[String]) -> Result<Self> {
        let run = |text: &str| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            let last = if last.trim().is_empty() { Ok(u32::MAX) } else { last.trim().parse() };
            match (first.trim().parse::<u32>(), last) {
                (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first as usize..(last as usize).saturating_add(1)),
                _ => Err(Error::usage(format!("`--skip-lines` takes line numbers from 1, not {}", quoted(text)))
                    .help("write one line as `2`, several as `2-3`, and the rest of the file as `120-`")),
            }
        };
        let mut runs = lists.iter().flat_map(|list| list.split(',')).map(run).collect::<Result<Vec<_>>>()?;
        runs.sort_by_key(|run| run.start);
        runs.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            if touches {
                earlier.end = earlier.end.max(later.end);
            }
            touches
        });
        Ok(Self(runs))
    }

    pub fn contains(&self, line: usize) -> bool {
        self.0.get(self.0.partition_point(|run| run.end <= line)).is_some_and(|run| run.start <= line)
    }

    /// A line past the end means that the numbers were counted in another file.
    pub fn check_within(&self, lines: usize) -> Result<()> {
        match self.0.last().filter(|run| run.start > lines) {
            Some(run) => {
                let message = format!("line {} is to be skipped, but there are {}", run.start, counted(lines, "line"));
                Err(Error::data(message).help("correct `--skip-lines`"))
            }
            None => Ok(()),
        }
    }

    /// `number` is that of the last line before this text, and becomes that of its own last, if any are skipped.
    pub fn remove_from(&self, text: String, number: &mut usize) -> String {
        if self.0.is_empty() {
            return text;
        }
        let mut kept = String::with_capacity(text.len());
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let line;
            (line, rest) = rest.split_at(end_of_line(rest, 0));
            *number += 1;
            if !self.contains(*number) {
                kept.push_str(line);
            }
        }
        kept
    }

    /// The number in the file of the `kept`th line that was kept.
    pub fn number_in_file(&self, kept: usize) -> usize {
        self.0.iter().fold(kept, |line, run| if run.start <= line { line.saturating_add(run.len()) } else { line })
    }
}
