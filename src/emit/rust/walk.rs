//! The functions that walk the tables: probabilities, blending and the table layout.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Rust, count, doc, ident};
use crate::emit::program::Element;

impl Rust<'_> {
    pub(super) fn public_functions(&self) -> TokenStream {
        let classify = self.program.functions.is_none().then(|| self.classify_by_table());
        let sum = self.sum_leaves(true);
        let argument = if self.program.has_splits() { quote!(x) } else { quote!(_) };
        let (batch, self_test) = (self.program.has_batch.then(|| self.batch()), self.self_test());
        quote! {
            #classify
            /// The probability of each [`Label`], by its index.
            pub const fn probabilities(#argument: &Features) -> [f64; LABEL_COUNT] {
                #sum
                sums
            }
            #batch
            #self_test
        }
    }

    pub(super) fn private_functions(&self) -> TokenStream {
        let program = self.program;
        let most_probable = program.classify_blends().then(|| {
            let sum = if program.laplace { self.sum_leaves(false) } else { quote!(let sums = probabilities(x);) };
            quote! {
                /// The first label, unless a later one is clearly more probable.
                #[cold]
                const fn most_probable(x: &Features) -> Label {
                    #sum
                    let (mut best, mut label) = (0, 1);
                    while label < LABEL_COUNT {
                        if sums[label] - sums[best] > 1e-6 {
                            best = label;
                        }
                        label += 1;
                    }
                    Label::ALL[best]
                }
            }
        });
        let walk = program.has_splits().then(|| {
            let (walk, branch) = (if program.blends { self.blend() } else { self.leaf() }, self.branch());
            quote!(#walk #branch)
        });
        let (add_leaf, conversions, splits) = (self.add_leaf(), self.conversions(), count(program.tables.split_count));
        quote! {
            #most_probable
            #walk
            #add_leaf
            #conversions
            /// Nodes below this number are splits, and the rest are leaves.
            const SPLITS: usize = #splits;
        }
    }

    /// An element of one of the arrays of rows, as `f64`.
    fn rows(&self, name: &str, index: TokenStream) -> TokenStream {
        let (array, is_float) =
            (ident(name), self.program.arrays().any(|array| array.name == name && array.element == Element::F64));
        if is_float { quote!(#array[#index]) } else { quote!(#array[#index] as f64) }
    }

    fn first_branch(&self) -> TokenStream {
        if self.program.tables.tests_labels() { quote!(FIRST_BRANCH[node] as usize) } else { quote!(2 * node) }
    }

    /// The parameter and the argument that carry Laplace's correction, where the model has it.
    fn prior(&self) -> (Option<TokenStream>, Option<TokenStream>) {
        self.program.laplace.then(|| (quote!(prior: f64,), quote!(prior,))).unzip()
    }

    /// Statements that leave the probabilities of `x` in `sums`.
    fn sum_leaves(&self, smooths: bool) -> TokenStream {
        let prior = self.program.laplace.then(|| if smooths { quote!(1.0,) } else { quote!(0.0,) });
        let add = match (self.program.has_splits(), self.program.blends) {
            (false, _) => quote!(add_leaf(0, 1.0, #prior &mut sums)),
            (true, false) => quote!(add_leaf(leaf(&tested(x)), 1.0, #prior &mut sums)),
            (true, true) => quote!(blend(&tested(x), 0, 1.0, #prior &mut sums)),
        };
        quote! {
            let mut sums = [0.0; LABEL_COUNT];
            #add;
        }
    }

    fn classify_by_table(&self) -> TokenStream {
        let docs = self.classify_doc().map(|line| if line.is_empty() { quote!(#[doc = ""]) } else { doc(&line) });
        let is_missing = self.is_missing(quote!(values[SLOT[node] as usize]));
        let body = if self.program.blends {
            quote! {
                let (values, mut node) = (&tested(x), 0);
                while node < SPLITS {
                    if #is_missing {
                        return most_probable(x);
                    }
                    node = TARGET[branch(values, node)] as usize;
                }
                Label::ALL[LEAF_LABEL[node - SPLITS] as usize]
            }
        } else {
            quote!(Label::ALL[LEAF_LABEL[leaf(&tested(x))] as usize])
        };
        quote!(#(#docs)* pub const fn classify(x: &Features) -> Label { #body })
    }

    fn branch(&self) -> TokenStream {
        let (tables, number, missing) = (&self.program.tables, self.number(), self.missing());
        let values = tables.slots.iter().map(|&feature| match (ident(&self.fields[feature]), &self.enums[feature]) {
            (field, None) => quote!(x.#field),
            (field, Some(_)) => quote!(if let Some(label) = x.#field { label as u32 as #number } else { #missing }),
        });
        let (slots, numeric_slots, first) =
            (count(tables.slots.len()), count(tables.numeric_slots), self.first_branch());
        let threshold =
            if self.program.is_integer() { quote!(THRESHOLD[node] as #number) } else { quote!(THRESHOLD[node]) };
        let taken = match (tables.tests_numbers(), tables.tests_labels()) {
            (true, false) => quote!((values[slot] > #threshold) as usize),
            (false, _) => quote!(values[slot] as usize),
            (true, true) => {
                quote!(if slot < #numeric_slots { (values[slot] > #threshold) as usize } else { values[slot] as usize })
            }
        };
        quote! {
            /// The branch that a split takes where its value is not missing.
            const fn branch(values: &Tested, node: usize) -> usize {
                let slot = SLOT[node] as usize;
                let taken = #taken;
                #first + taken
            }
            /// The values that the tree tests, with a label as its index.
            type Tested = [#number; #slots];
            const fn tested(x: &Features) -> Tested {
                [#(#values),*]
            }
        }
    }

    fn leaf(&self) -> TokenStream {
        let (is_missing, first) = (self.is_missing(quote!(values[SLOT[node] as usize])), self.first_branch());
        quote! {
            /// The leaf that `values` reach.
            const fn leaf(values: &Tested) -> usize {
                let mut node = 0;
                while node < SPLITS {
                    let taken = if #is_missing { #first + HEAVIEST[node] as usize } else { branch(values, node) };
                    node = TARGET[taken] as usize;
                }
                node - SPLITS
            }
        }
    }

    fn blend(&self) -> TokenStream {
        let (is_missing, first) = (self.is_missing(quote!(values[SLOT[node] as usize])), self.first_branch());
        let end = if self.program.tables.tests_labels() {
            quote!(FIRST_BRANCH[node + 1] as usize)
        } else {
            quote!(2 * node + 2)
        };
        let (prior_parameter, prior) = self.prior();
        let (rows, other_rows, heaviest_rows) = (
            self.rows("SPLIT_ROWS", quote!(node)),
            self.rows("BRANCH_ROWS", quote!(other)),
            self.rows("BRANCH_ROWS", quote!(heaviest)),
        );
        quote! {
                    /// Adds up the leaves that `values` reach from `node`. Only lighter branches recurse.
                    const fn blend(values: &Tested, mut node: usize, mut weight: f64, #prior_parameter sums: &mut [f64]) {
                        while node < SPLITS {
                            let taken = if #is_missing {
                                let rows = #rows;
        let mut other = #first;
                                let heaviest = other + HEAVIEST[node] as usize;
                                while other < #end {
                                    let share = #other_rows / rows;
                                    if other != heaviest && share > 0.0 {
                                        blend(values, TARGET[other] as usize, weight * share, #prior sums);
                                    }
                                    other += 1;
                                }
                                weight *= #heaviest_rows / rows;
                                heaviest
                            } else {
                                branch(values, node)
                            };
                            node = TARGET[taken] as usize;
                        }
                        add_leaf(node - SPLITS, weight, #prior sums);
                    }
                }
    }

    fn add_leaf(&self) -> TokenStream {
        let (prior_parameter, prior) = self.prior();
        let (mut rows, label_rows) = (self.rows("LEAF_ROWS", quote!(leaf)), self.rows("COUNT_ROWS", quote!(count)));
        let smooth = prior.map(|_| {
            rows = quote!((#rows + prior * LABEL_COUNT as f64));
            quote! {
                let mut label = 0;
                while label < LABEL_COUNT {
                    sums[label] += unit * prior;
                    label += 1;
                }
            }
        });
        quote! {
            const fn add_leaf(leaf: usize, weight: f64, #prior_parameter sums: &mut [f64]) {
                let unit = weight / #rows;
                let mut count = FIRST_COUNT[leaf] as usize;
                while count < FIRST_COUNT[leaf + 1] as usize {
                    sums[COUNT_LABEL[count] as usize] += unit * #label_rows;
                    count += 1;
                }
                #smooth
            }
        }
    }
}
