//! mcl's calls as plain functions, with those for batches and for RFC 9380, which the crate lacks.

use abebench_harness::Rng;
use mcl_rust::{Fr, G1, G2, GT};

const TAG: &[u8] = b"abebench pairing";

extern "C" {
    fn mclBnG1_mulEach(points: *mut G1, k: *const Fr, count: usize);
    fn mclBnG1_normalizeVec(out: *mut G1, points: *const G1, count: usize);
    fn mclBn_millerLoopVec(out: *mut GT, p: *const G1, q: *const G2, count: usize);
    fn mclBnG1_hashAndMapToWithDst(
        out: *mut G1,
        text: *const u8,
        text_size: usize,
        tag: *const u8,
        tag_size: usize,
    ) -> i32;
}

/// mcl writes its result to the first argument.
pub fn made<T: Default>(write: impl FnOnce(&mut T)) -> T {
    let mut result = T::default();
    write(&mut result);
    result
}

pub fn scalar(rng: &mut Rng) -> Fr {
    let bytes: [u8; 64] = std::array::from_fn(|_| rng.u8(..));
    made(|k: &mut Fr| assert!(k.set_little_endian_mod(&bytes)))
}

pub fn pair(p: &G1, q: &G2) -> GT {
    made(|e| mcl_rust::pairing(e, p, q))
}

/// The product of the pairings.
pub fn pair_all(p: &[G1], q: &[G2]) -> GT {
    assert_eq!(p.len(), q.len());
    // SAFETY: both slices have that many elements.
    let f = made(|f| unsafe { mclBn_millerLoopVec(f, p.as_ptr(), q.as_ptr(), p.len()) });
    made(|e| mcl_rust::final_exp(e, &f))
}

/// Each point times its own scalar. With AVX-512 IFMA, mcl does several at once.
pub fn multiply_each(mut points: Vec<G1>, k: &[Fr]) -> Vec<G1> {
    assert_eq!(points.len(), k.len());
    // SAFETY: both slices have that many elements.
    unsafe { mclBnG1_mulEach(points.as_mut_ptr(), k.as_ptr(), k.len()) };
    points
}

/// The points in affine form, with one inversion for all.
pub fn normalised(mut points: Vec<G1>) -> Vec<G1> {
    let place = points.as_mut_ptr();
    // SAFETY: the vector has that many elements, and mcl may work in place.
    unsafe { mclBnG1_normalizeVec(place, place, points.len()) };
    points
}

/// On BLS12-381 only.
pub fn hash_to_curve(text: &str) -> G1 {
    made(|p| {
        // SAFETY: each pointer has its slice's length beside it.
        let status = unsafe {
            mclBnG1_hashAndMapToWithDst(p, text.as_ptr(), text.len(), TAG.as_ptr(), TAG.len())
        };
        assert_eq!(status, 0);
    })
}
