//! The booleans and numbers that mean the same as a category, such as `true` for `yes` and `2.0` for `2`.
//!
//! `predict` and the generated Python, JavaScript and SQL all look values up in these lists.

/// Each spelling of false and of true, the plainest first.
const TRUTH_WORDS: [[&str; 2]; 2] = [["false", "true"], ["no", "yes"]];
/// These count only in a column of truth values, since `f` may well mean female.
const TRUTH_LETTERS: [[&str; 2]; 2] = [["f", "t"], ["n", "y"]];
/// Java could not hold a method that compares with many more.
const MOST_PRINTED_NUMBERS: usize = 1000;
/// Above this, a double stands for several whole numbers.
pub(crate) const LARGEST_EXACT_INTEGER: f64 = 9_007_199_254_740_991.0;

#[derive(Default)]
pub(crate) struct Synonyms {
    /// Words in lower case, each with the index of its category.
    pub words: Vec<(&'static str, usize)>,
    /// Numbers in rising order, each with the index of its category.
    pub numbers: Vec<(f64, usize)>,
}

/// 0 or 1 for a boolean as programs print it: `false` or `true` in any letter case, or PostgreSQL's `f` or `t`.
pub(crate) fn boolean_number(text: &str) -> Option<f64> {
    let spells =
        |truth: &usize| [TRUTH_WORDS[0], TRUTH_LETTERS[0]].iter().any(|pair| text.eq_ignore_ascii_case(pair[*truth]));
    (0..2).find(spells).map(|truth| truth as f64)
}

/// `1,000` has none, since it could be two numbers.
fn number(text: &str) -> Option<f64> {
    if text.split_once(',').is_some_and(|(_, fraction)| fraction.len() == 3) {
        return None;
    }
    let value: f64 = text.trim().replacen(',', ".", 1).parse().ok()?;
    (value.abs() <= LARGEST_EXACT_INTEGER).then_some(value + 0.0)
}

fn position_of(word: &str, categories: &[String]) -> Option<usize> {
    categories.iter().position(|category| category.trim().eq_ignore_ascii_case(word))
}

impl Synonyms {
    pub fn of(categories: &[String]) -> Self {
        let mut synonyms = Self::default();
        synonyms.add_numbers(categories);
        synonyms.add_truths(categories);
        synonyms
    }

    fn add_numbers(&mut self, categories: &[String]) {
        for (index, category) in categories.iter().enumerate() {
            if let Some(value) = number(category) {
                self.numbers.push((value, index));
            }
        }
        // Of `01` and `1`, the number 1 is the shorter.
        self.numbers.sort_by(|a, b| a.0.total_cmp(&b.0).then(categories[a.1].len().cmp(&categories[b.1].len())));
        // A column of 32-bit floats has 0.1 or 0.10000000149011612, depending on who prints it.
        for (value, index) in self.numbers.clone().into_iter().filter(|(value, _)| value.fract() != 0.0) {
            let widened = f64::from(value as f32);
            let shortest: f64 = (value as f32).to_string().parse().unwrap_or(widened);
            if value == widened || value == shortest {
                self.numbers.extend([(widened, index), (shortest, index)]);
            }
        }
        self.numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.numbers.dedup_by_key(|(value, _)| *value);
    }

    fn add_truths(&mut self, categories: &[String]) {
        let is_the_pair = |pair: &[&str; 2]| pair.iter().all(|word| position_of(word, categories).is_some());
        let mut spellings = TRUTH_WORDS.to_vec();
        if categories.len() == 2 && TRUTH_WORDS.iter().chain(&TRUTH_LETTERS).chain(&[["0", "1"]]).any(is_the_pair) {
            spellings.extend(TRUTH_LETTERS);
        }
        for truth in [0, 1] {
            let by_word = spellings.iter().find_map(|pair| position_of(pair[truth], categories));
            let by_number = self.of_number(truth as f64);
            let Some(category) = by_word.or(by_number) else { continue };
            for pair in &spellings {
                self.words.push((pair[truth], position_of(pair[truth], categories).unwrap_or(category)));
            }
            if by_number.is_none() {
                let place = self.numbers.partition_point(|&(value, _)| value < truth as f64);
                self.numbers.insert(place, (truth as f64, category));
            }
        }
    }

    /// The usual ways to print these booleans and numbers, where they are not `categories` themselves.
    pub fn printed_forms(&self, categories: &[String]) -> Vec<(String, usize)> {
        let mut forms = Vec::new();
        for &(word, category) in self.words.iter().filter(|(word, _)| TRUTH_WORDS[0].contains(word)) {
            let capitalised = word[..1].to_uppercase() + &word[1..];
            forms.extend([word.to_owned(), capitalised, word.to_uppercase()].map(|form| (form, category)));
        }
        for &(number, category) in self.numbers.iter().take(MOST_PRINTED_NUMBERS) {
            forms.push((number.to_string(), category));
            if number.fract() == 0.0 {
                forms.push((format!("{number}.0"), category));
            }
        }
        let known: rustc_hash::FxHashSet<_> = categories.iter().collect();
        forms.retain(|(form, _)| !known.contains(form));
        forms.sort();
        forms.dedup_by(|a, b| a.0 == b.0);
        forms
    }

    fn of_number(&self, value: f64) -> Option<usize> {
        let place = self.numbers.binary_search_by(|(known, _)| known.total_cmp(&value)).ok()?;
        Some(self.numbers[place].1)
    }

    /// The category that a text means, where it is none of them letter for letter.
    pub fn category_of(&self, text: &str) -> Option<usize> {
        match self.words.iter().find(|(word, _)| text.eq_ignore_ascii_case(word)) {
            Some(&(_, category)) => Some(category),
            None => self.of_number(number(text)?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning<'a>(categories: &[&'a str], text: &str) -> Option<&'a str> {
        let owned: Vec<_> = categories.iter().map(|&category| category.to_owned()).collect();
        Synonyms::of(&owned).category_of(text).map(|index| categories[index])
    }

    #[test]
    fn a_truth_value_has_many_spellings() {
        for pair in [["FALSE", "TRUE"], ["no", "yes"], ["0", "1"], ["f", "t"], ["N", "Y"]] {
            for [no, yes] in [["false", "True"], ["0", "1.0"], ["No", "YES"], ["f", "t"]] {
                assert_eq!([no, yes].map(|text| meaning(&pair, text)), pair.map(Some));
            }
        }
    }

    #[test]
    fn a_letter_among_other_categories_is_no_truth_value() {
        assert_eq!(meaning(&["f", "m"], "false"), None);
        assert_eq!(meaning(&["0", "1", "2"], "t"), None);
    }

    #[test]
    fn a_number_is_its_shortest_spelling() {
        assert_eq!(meaning(&["01", "1", "2.50"], "1.0"), Some("1"));
        assert_eq!(meaning(&["01", "1", "2.50"], "2.5"), Some("2.50"));
        assert_eq!(meaning(&["0.1"], "0.10000000149011612"), Some("0.1"));
        assert_eq!(meaning(&["0.10000000149011612"], "0.1"), Some("0.10000000149011612"));
        assert_eq!(meaning(&["9007199254740993"], "9007199254740992"), None);
    }
}
