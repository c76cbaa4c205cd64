//! The functions that come on request: the batch and the self-test.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Rust, count, ident};

impl Rust<'_> {
    pub(super) fn batch(&self) -> TokenStream {
        let body = self.program.batch.as_ref().map_or(quote!(labels.fill(classify(&Features::MISSING));), |batch| {
            let [block, lanes, first_steps] = [batch.block, batch.lanes, batch.first_steps].map(count);
            let is_gap = if self.program.is_integer() { quote!(*value == MISSING) } else { quote!(!value.is_finite()) };
            quote! {
                const BLOCK: usize = #block;
                const LANES: usize = #lanes;
                let step = |values: &Tested, at: usize| BATCH_NEXT[at] as usize + (values[BATCH_SLOT[at] as usize] > BATCH_THRESHOLD[at]) as usize;
                let mut values = [tested(&Features::MISSING); BLOCK];
                for (rows, labels) in rows.chunks(BLOCK).zip(labels.chunks_mut(BLOCK)) {
                    let (mut places, mut walking, mut count) = ([0; BLOCK], [0; BLOCK], 0);
                    for (first, rows) in (0..).step_by(LANES).zip(rows.chunks(LANES)) {
                        let (values, mut lanes) = (&mut values[first..first + LANES], [0; LANES]);
                        values.iter_mut().zip(rows).for_each(|(values, x)| *values = tested(x));
                        for _ in 0..#first_steps {
                            lanes.iter_mut().zip(&*values).for_each(|(at, values)| *at = step(values, *at));
                        }
                        for lane in 0..rows.len() {
                            let has_gap = values[lane].iter().fold(false, |found, value| found | (#is_gap));
                            places[first + lane] = if has_gap { 0 } else { lanes[lane] };
                            walking[count] = first + lane;
                            count += (!has_gap & (BATCH_NEXT[lanes[lane]] as usize != lanes[lane])) as usize;
                        }
                    }
                    while count > 0 {
                        for index in 0..::core::mem::take(&mut count) {
                            let row = walking[index];
                            places[row] = step(&values[row], step(&values[row], places[row]));
                            walking[count] = row;
                            count += (BATCH_NEXT[places[row]] as usize != places[row]) as usize;
                        }
                    }
                    for ((label, x), at) in labels.iter_mut().zip(rows).zip(places) {
                        *label = if at == 0 { classify(x) } else { Label::ALL[BATCH_LABEL[at] as usize] };
                    }
                }
            }
        });
        quote! {
            /// Sets each label to what [`classify`] gives for its row; the slices must be equally long.
            ///
            /// Rows go down the tree together, with no branch to mispredict. One with a gap goes alone.
            pub fn classify_batch(rows: &[Features], labels: &mut [Label]) {
                assert_eq!(rows.len(), labels.len());
                #body
            }
        }
    }

    pub(super) fn self_test(&self) -> Option<TokenStream> {
        let (rows, slots) = (count(self.program.self_test.as_ref()?.count), &self.program.tables.slots);
        let values = slots.iter().enumerate().map(|(slot, &feature)| {
            let (field, slot) = (ident(&self.fields[feature]), count(slot));
            match self.enums[feature].as_ref().map(|labels| ident(&labels.name)) {
                None => quote!(x.#field = values[#slot];),
                Some(labels) if self.program.is_integer() => {
                    quote!(x.#field = #labels::ALL.get(values[#slot] as usize).copied();)
                }
                Some(labels) => quote!(x.#field = label_at(&#labels::ALL, values[#slot].into());),
            }
        });
        let width = count(slots.len());
        let fill = if slots.is_empty() {
            quote!(let x = Features::MISSING;)
        } else {
            quote! {
                let (mut x, values) = (Features::MISSING, &TEST_VALUE[row * #width..]);
                #(#values)*
            }
        };
        Some(quote! {
            /// Checks [`classify`] against the model's answers. The error is the first row that differs, from 1.
            pub fn self_test() -> Result<(), usize> {
                for row in 0..#rows {
                    #fill
                    if classify(&x) as usize != TEST_LABEL[row] as usize {
                        return Err(row + 1);
                    }
                }
                Ok(())
            }
        })
    }
}
