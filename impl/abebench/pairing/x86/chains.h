// The assembly of X86Words for numbers of WIDTH words. words.h includes this once for each width.
// clang-format off

// Operands.
#define T(i, next) [t##i] "+&r"(t[i]),
#define T_NEXT(i, next) [t##next] "+&r"(t[next]),
#define T_NEXT_SET(i, next) [t##next] "=&r"(t[next]),
#define B(i, next) [b##i] "rm"(b[i]),
#define A(i, next) [a##i] "m"(a[i]),
#define ALL(operand) EACH(operand, operand)
#define END "i"(0)  // Closes a list of inputs.

// Steps.
#define ADD(i, next) "add %[b" #i "], %[t" #i "]\n"
#define ADC(i, next) "adc %[b" #i "], %[t" #i "]\n"
#define SUB(i, next) "sub %[b" #i "], %[t" #i "]\n"
#define SBB(i, next) "sbb %[b" #i "], %[t" #i "]\n"
#define ADD_A(i, next) "add %[a" #i "], %[t" #i "]\n"
#define ADC_A(i, next) "adc %[a" #i "], %[t" #i "]\n"
#define SUB_A(i, next) "sub %[a" #i "], %[t" #i "]\n"
#define SBB_A(i, next) "sbb %[a" #i "], %[t" #i "]\n"
#define B_IF_CARRY(i, next) "cmovc %[b" #i "], %[t" #i "]\n"
#define B_UNLESS_CARRY(i, next) "cmovnc %[b" #i "], %[t" #i "]\n"
#define PRODUCT(i, next) "mulx %[a" #i "], %[t" #i "], %[t" #next "]\n"
#define NEXT_PRODUCT(i, next) "mulx %[a" #i "], %[low], %[t" #next "]\n adc %[low], %[t" #i "]\n"
#define ADD_PRODUCT(i, next) \
  "mulx %[a" #i "], %[low], %[high]\n adox %[low], %[t" #i "]\n adcx %[high], %[t" #next "]\n"
#define TOP_OF(width) "%[t" #width "]\n"
#define TOP(width) TOP_OF(width)

[[gnu::always_inline]] static bool add(Limbs<WIDTH>& t, const Limbs<WIDTH>& b) {
  bool carry;
  asm(EACH(ADD, ADC) : ALL(T) "=@ccc"(carry) : ALL(B) END);
  return carry;
}

[[gnu::always_inline]] static void add(Limbs<WIDTH>& t, const Limbs<WIDTH>& b, uint8_t carry) {
  asm("neg %[carry]\n" ALL(ADC) : ALL(T) [carry] "+&r"(carry) : ALL(B) END);
}

[[gnu::always_inline]] static bool subtract(Limbs<WIDTH>& t, const Limbs<WIDTH>& b) {
  bool borrow;
  asm(EACH(SUB, SBB) : ALL(T) "=@ccc"(borrow) : ALL(B) END);
  return borrow;
}

[[gnu::always_inline]] static void subtract(Limbs<WIDTH>& t, const Limbs<WIDTH>& b, uint8_t borrow) {
  asm("neg %[borrow]\n" ALL(SBB) : ALL(T) [borrow] "+&r"(borrow) : ALL(B) END);
}

[[gnu::always_inline]] static void reduce_from_above(Limbs<WIDTH>& t, const Limbs<WIDTH>& a) {
  const Limbs<WIDTH> b = t;
  bool borrow;
  asm(EACH(SUB_A, SBB_A) ALL(B_IF_CARRY) : ALL(T) "=@ccc"(borrow) : ALL(A) ALL(B) END);
}

// Adding the modulus carries exactly if t is negative.
[[gnu::always_inline]] static void reduce_from_below(Limbs<WIDTH>& t, const Limbs<WIDTH>& a) {
  const Limbs<WIDTH> b = t;
  bool carry;
  asm(EACH(ADD_A, ADC_A) ALL(B_UNLESS_CARRY) : ALL(T) "=@ccc"(carry) : ALL(A) ALL(B) END);
}

// The low halves of the products go on the overflow flag's chain, and the high on the carry's.
[[gnu::always_inline]] static void add_row(Limbs<WIDTH + 1>& t, const Limbs<WIDTH>& a, Word b) {
  Word low, high;
  asm("xor %k[low], %k[low]\n" ALL(ADD_PRODUCT) "mov $0, %k[low]\n adox %[low], " TOP(WIDTH)
      : T(0, 1) ALL(T_NEXT) [low] "=&r"(low), [high] "=&r"(high) : ALL(A) "d"(b));
}

[[gnu::always_inline]] static void set_row(Limbs<WIDTH + 1>& t, const Limbs<WIDTH>& a, Word b) {
  Word low;
  asm("xor %k[low], %k[low]\n" EACH(PRODUCT, NEXT_PRODUCT) "adc $0, " TOP(WIDTH)
      : [t0] "=&r"(t[0]), ALL(T_NEXT_SET) [low] "=&r"(low) : ALL(A) "d"(b));
}

#undef WIDTH
#undef EACH
#undef T
#undef T_NEXT
#undef T_NEXT_SET
#undef B
#undef A
#undef ALL
#undef END
#undef ADD
#undef ADC
#undef SUB
#undef SBB
#undef ADD_A
#undef ADC_A
#undef SUB_A
#undef SBB_A
#undef B_IF_CARRY
#undef B_UNLESS_CARRY
#undef PRODUCT
#undef NEXT_PRODUCT
#undef ADD_PRODUCT
#undef TOP_OF
#undef TOP
