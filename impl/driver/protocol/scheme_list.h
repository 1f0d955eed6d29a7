// The one list of schemes in C++. The driver and the Python module each define the two macros and
// then include it, so it has no include guard.
//
// SCHEME has a name and the function that gives the driver's tasks. A third argument is the factory
// that offers the scheme in abebench.crypto. ABE_ON_PAIRINGS takes a type of schemes/abe.h, from
// which all three follow.
SCHEME("ntt", ntt_tasks);
SCHEME("bv-pre", bv_pre_tasks, bound_bv_pre);
SCHEME("ntru-pre", ntru_pre_tasks, bound_ntru_pre);
SCHEME("pubsub", pubsub_tasks);
SCHEME("gpv", gpv_tasks, bound_gpv);
SCHEME("ibe", ibe_tasks, bound_ibe);
SCHEME("lattice-cpabe", lattice_cpabe_tasks, bound_lattice_cpabe);
SCHEME("kpabe", kpabe_tasks, bound_kpabe);
SCHEME("pairing", pairing_tasks);
SCHEME("aes-ctr", aes_ctr_tasks);
SCHEME("cpabe-file", cpabe_file_tasks);
ABE_ON_PAIRINGS(abe::Waters);
ABE_ON_PAIRINGS(abe::Bsw);
ABE_ON_PAIRINGS(abe::Fame);
ABE_ON_PAIRINGS(abe::FameKp);
ABE_ON_PAIRINGS(abe::Fabeo);
ABE_ON_PAIRINGS(abe::FabeoKp);
ABE_ON_PAIRINGS(abe::Rw13);
