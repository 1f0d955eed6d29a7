//! Safe values over RELIC's BLS12-381. Its elements are plain structs that hold no pointers.

use librelic_sys::*;

#[link(name = "gmp")]
extern "C" {}

/// RELIC writes its result to the first argument, and takes zeros as an initial value.
fn made<T>(write: impl FnOnce(&mut T)) -> T {
    let mut result = unsafe { std::mem::zeroed() };
    write(&mut result);
    result
}

#[derive(Clone, Copy)]
pub struct Scalar(wrapper_bn_t);

impl Scalar {
    fn made(write: impl FnOnce(&mut wrapper_bn_t)) -> Self {
        Self(made(|k: &mut wrapper_bn_t| {
            let digits = k[0].dp.len();
            unsafe { bn_make(k.as_mut_ptr(), digits as _) };
            write(k)
        }))
    }

    /// From RELIC's own generator.
    pub fn random() -> Self {
        let mut order = Self::made(|r| unsafe { ep_curve_get_ord(r.as_mut_ptr()) });
        Self::made(|k| unsafe { bn_rand_mod(k.as_mut_ptr(), order.0.as_mut_ptr()) })
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self::made(|k| unsafe { wrapper_bn_sub(k, &self.0, &other.0) })
    }

    pub fn times(&self, other: &Self) -> Self {
        Self::made(|k| unsafe { wrapper_bn_mul(k, &self.0, &other.0) })
    }
}

/// The bindings write all three groups additively.
macro_rules! group {
    ($name:ident, $raw:ty, $generator:ident, $sub:ident, $mul:ident, $equal:ident) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name($raw);

        impl $name {
            pub fn generator() -> Self {
                Self(made(|g| unsafe { $generator(g) }))
            }
            pub fn minus(&self, other: &Self) -> Self {
                Self(made(|r| unsafe { $sub(r, &self.0, &other.0) }))
            }
            pub fn times(&self, k: &Scalar) -> Self {
                Self(made(|r| unsafe { $mul(r, &self.0, &k.0) }))
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                unsafe { $equal(&self.0, &other.0) }
            }
        }
    };
}

group!(G1, wrapper_g1_t, wrapper_g1_generator, wrapper_g1_sub, wrapper_g1_mul, wrapper_g1_is_equal);
group!(Gt, wrapper_gt_t, wrapper_gt_generator, wrapper_gt_sub, wrapper_gt_mul, wrapper_gt_is_equal);

impl G1 {
    pub fn plus(&self, other: &Self) -> Self {
        Self(made(|r| unsafe { wrapper_g1_add(r, &self.0, &other.0) }))
    }

    pub fn hash(text: &str) -> Self {
        let domain = b"abebench";
        Self(made(|p| unsafe {
            wrapper_g1_hash_to_curve(p, text.as_ptr(), text.len(), domain.as_ptr(), domain.len())
        }))
    }

    pub fn is_valid(&self) -> bool {
        unsafe { wrapper_g1_is_valid(&self.0) }
    }
}

impl Gt {
    pub fn plus(&self, other: &Self) -> Self {
        Self(made(|r| unsafe { wrapper_gt_add(r, &self.0, &other.0) }))
    }

    pub fn is_identity(&self) -> bool {
        unsafe { wrapper_gt_is_neutral(&self.0) }
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct G2(wrapper_g2_t);

impl G2 {
    pub fn generator() -> Self {
        Self(made(|g| unsafe { wrapper_g2_generator(g) }))
    }

    /// k times the generator, by RELIC's precomputed table.
    pub fn of(k: &Scalar) -> Self {
        Self(made(|r: &mut wrapper_g2_t| unsafe { g2_mul_gen(r.as_mut_ptr(), k.0.as_ptr() as _) }))
    }

    pub fn times(&self, k: &Scalar) -> Self {
        Self(made(|r| unsafe { wrapper_g2_mul(r, &self.0, &k.0) }))
    }
}

impl PartialEq for G2 {
    fn eq(&self, other: &Self) -> bool {
        unsafe { wrapper_g2_is_equal(&self.0, &other.0) }
    }
}

/// RELIC's table for a fixed point of G1.
pub struct Comb(Vec<G1>);

impl Comb {
    pub fn new(p: &G1) -> Self {
        let mut table = vec![*p; RLC_EP_TABLE_COMBS as usize];
        unsafe { ep_mul_pre_combs(table.as_mut_ptr().cast(), p.0.as_ptr() as _) };
        Self(table)
    }

    pub fn times(&self, k: &Scalar) -> G1 {
        G1(made(|r: &mut wrapper_g1_t| unsafe {
            ep_mul_fix_combs(r.as_mut_ptr(), self.0.as_ptr() as _, k.0.as_ptr() as _)
        }))
    }
}

pub fn pair(p: &G1, q: &G2) -> Gt {
    Gt(made(|e| unsafe { wrapper_pc_map(e, &p.0, &q.0) }))
}

/// The product of the pairings.
pub fn pair_all(p: &[G1], q: &[G2]) -> Gt {
    assert_eq!(p.len(), q.len());
    Gt(made(|e| unsafe { wrapper_pc_map_sim(e, p.as_ptr().cast(), q.as_ptr().cast(), p.len()) }))
}
