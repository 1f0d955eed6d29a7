//! Our own port of Waters' CP-ABE for an AND of all attributes, using RELIC's tables and multi-pairing.

use crate::groups::{pair, pair_all, Comb, Gt, Scalar, G1, G2};

pub struct Authority {
    pub a_p: G1,
    pub y: Gt,
    h: Vec<G1>,
    pub master: G1,
}

pub struct Key {
    k: G1,
    l: G2,
    pub parts: Vec<G1>,
}

pub struct Ciphertext {
    c: Gt,
    c_prime: G2,
    rows: Vec<(G1, G2)>,
}

pub fn setup(attributes: usize) -> Authority {
    let [a_p, master] = [(); 2].map(|()| G1::generator().times(&Scalar::random()));
    let h = (1..=attributes).map(|i| G1::hash(&format!("a{i}"))).collect();
    Authority { a_p, y: pair(&master, &G2::generator()), h, master }
}

pub fn keygen(authority: &Authority, a_p: &Comb) -> Key {
    let t = Scalar::random();
    let parts = authority.h.iter().map(|h| h.times(&t)).collect();
    Key { k: authority.master.plus(&a_p.times(&t)), l: G2::of(&t), parts }
}

/// The shares sum to s.
pub fn encrypt(authority: &Authority, a_p: &Comb, m: &Gt) -> Ciphertext {
    let s = Scalar::random();
    let (mut rest, mut rows) = (s, Vec::new());
    for h in &authority.h {
        let share = if rows.len() + 1 < authority.h.len() { Scalar::random() } else { rest };
        rest = rest.minus(&share);
        let r = Scalar::random();
        rows.push((a_p.times(&share).minus(&h.times(&r)), G2::of(&r)));
    }
    Ciphertext { c: m.plus(&authority.y.times(&s)), c_prime: G2::of(&s), rows }
}

pub fn decrypt(key: &Key, c: &Ciphertext) -> Gt {
    let zero = key.k.minus(&key.k);
    let sum = c.rows.iter().fold(zero, |sum, row| sum.plus(&row.0));
    let (mut p, mut q) = (vec![zero.minus(&key.k), sum], vec![c.c_prime, key.l]);
    p.extend(&key.parts);
    q.extend(c.rows.iter().map(|row| row.1));
    c.c.plus(&pair_all(&p, &q))
}
