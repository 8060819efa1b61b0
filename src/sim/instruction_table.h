#pragma once

// Every PTX instruction that the emulator knows. The Opcode enumeration, the traits and the
// declarations of the decoders are all generated from this one list. A row gives:
//
//  1. the opcode as PTX spells it, with an underscore after a C++ keyword;
//  2. its CostClass, by which the time model prices it;
//  3. its BitFlow, by which the checker follows undefined bits through it;
//  4. the floating-point operations that one lane performs, if its type is a floating-point one;
//  5. its decoder in sim/ops/. An opcode whose meaning depends on its type has three: for integers
//     and predicates, for FP32 and FP64, and for FP16 and BF16.

// clang-format off
#define WARPSCOPE_INSTRUCTIONS(ROW) \
  /* Arithmetic */ \
  ROW(add,        add,            compute,     1, decode_int_add, decode_float_add, \
                                                  decode_half_add) \
  ROW(sub,        add,            compute,     1, decode_int_sub, decode_float_sub, \
                                                  decode_half_sub) \
  ROW(mul,        multiply,       compute,     1, decode_int_mul, decode_float_mul, \
                                                  decode_half_mul) \
  ROW(mad,        multiply,       compute,     2, decode_int_mad, decode_float_fma, decode_none) \
  ROW(fma,        multiply,       compute,     2, decode_none, decode_float_fma, decode_half_fma) \
  ROW(div,        divide,         compute,     1, decode_int_div, decode_float_div, decode_none) \
  ROW(rem,        divide,         compute,     0, decode_int_rem, decode_none, decode_none) \
  ROW(neg,        negate,         compute,     0, decode_int_neg, decode_float_neg, \
                                                  decode_half_neg) \
  ROW(abs,        absolute,       compute,     0, decode_int_abs, decode_float_abs, \
                                                  decode_half_abs) \
  ROW(min,        min_max,        compute,     0, decode_int_min, decode_float_min_max, \
                                                  decode_half_min) \
  ROW(max,        min_max,        compute,     0, decode_int_max, decode_float_min_max, \
                                                  decode_half_max) \
  ROW(addc,       add,            compute,     0, decode_with_carry, decode_none, decode_none) \
  ROW(subc,       add,            compute,     0, decode_with_carry, decode_none, decode_none) \
  ROW(madc,       multiply,       compute,     0, decode_with_carry, decode_none, decode_none) \
  ROW(mul24,      short_multiply, compute,     0, decode_mul24, decode_none, decode_none) \
  ROW(mad24,      short_multiply, compute,     0, decode_mul24, decode_none, decode_none) \
  ROW(dp2a,       short_multiply, compute,     0, decode_dot_product, decode_none, decode_none) \
  ROW(dp4a,       short_multiply, compute,     0, decode_dot_product, decode_none, decode_none) \
  ROW(sad,        word_logic,     compute,     0, decode_sad, decode_none, decode_none) \
  ROW(rcp,        root_or_power,  compute,     1, decode_none, decode_rcp, decode_none) \
  ROW(sqrt,       root_or_power,  compute,     1, decode_none, decode_sqrt, decode_none) \
  ROW(rsqrt,      root_or_power,  compute,     1, decode_none, decode_rsqrt, decode_none) \
  ROW(lg2,        root_or_power,  compute,     1, decode_none, decode_lg2, decode_none) \
  ROW(ex2,        root_or_power,  compute,     1, decode_none, decode_float_ex2, decode_half_ex2) \
  ROW(sin,        sine,           compute,     1, decode_none, decode_sin, decode_none) \
  ROW(cos,        sine,           compute,     1, decode_none, decode_cos, decode_none) \
  ROW(tanh,       sfu,            compute,     1, decode_none, decode_float_tanh, \
                                                  decode_half_tanh) \
  ROW(copysign,   logic,          compute,     0, decode_none, decode_copysign, decode_none) \
  ROW(testp,      logic,          compute,     0, decode_none, decode_testp, decode_none) \
  /* Logic, shifts and bit fields */ \
  ROW(and_,       logic,          bit_and,     0, decode_and, decode_none, decode_none) \
  ROW(or_,        logic,          bit_or,      0, decode_or, decode_none, decode_none) \
  ROW(xor_,       logic,          bit_xor,     0, decode_xor, decode_none, decode_none) \
  ROW(not_,       logic,          copy,        0, decode_not, decode_none, decode_none) \
  ROW(cnot,       logic,          compute,     0, decode_cnot, decode_none, decode_none) \
  ROW(lop3,       word_logic,     compute,     0, decode_lop3, decode_none, decode_none) \
  ROW(shl,        add,            shift_left,  0, decode_shl, decode_none, decode_none) \
  ROW(shr,        logic,          shift_right, 0, decode_shr, decode_none, decode_none) \
  ROW(shf,        word_logic,     compute,     0, decode_shf, decode_none, decode_none) \
  ROW(popc,       sfu,            compute,     0, decode_popc, decode_none, decode_none) \
  ROW(clz,        sfu,            compute,     0, decode_clz, decode_none, decode_none) \
  ROW(brev,       sfu,            compute,     0, decode_brev, decode_none, decode_none) \
  ROW(bfind,      sfu,            compute,     0, decode_bfind, decode_none, decode_none) \
  ROW(fns,        unknown,        compute,     0, decode_fns, decode_none, decode_none) \
  ROW(bfe,        bit_field,      extract,     0, decode_bfe, decode_none, decode_none) \
  ROW(bfi,        bit_field,      insert,      0, decode_bfi, decode_none, decode_none) \
  ROW(bmsk,       word_logic,     compute,     0, decode_bmsk, decode_none, decode_none) \
  ROW(szext,      word_logic,     compute,     0, decode_szext, decode_none, decode_none) \
  ROW(prmt,       word_logic,     permute,     0, decode_prmt, decode_none, decode_none) \
  /* SIMD within a word */ \
  ROW(vadd2,      unknown,        compute,     0, decode_vadd2, decode_none, decode_none) \
  ROW(vadd4,      unknown,        compute,     0, decode_vadd4, decode_none, decode_none) \
  ROW(vsub2,      unknown,        compute,     0, decode_vsub2, decode_none, decode_none) \
  ROW(vsub4,      unknown,        compute,     0, decode_vsub4, decode_none, decode_none) \
  ROW(vavrg2,     unknown,        compute,     0, decode_vavrg2, decode_none, decode_none) \
  ROW(vavrg4,     unknown,        compute,     0, decode_vavrg4, decode_none, decode_none) \
  ROW(vabsdiff2,  unknown,        compute,     0, decode_vabsdiff2, decode_none, decode_none) \
  ROW(vabsdiff4,  unknown,        compute,     0, decode_vabsdiff4, decode_none, decode_none) \
  ROW(vmin2,      unknown,        compute,     0, decode_vmin2, decode_none, decode_none) \
  ROW(vmin4,      unknown,        compute,     0, decode_vmin4, decode_none, decode_none) \
  ROW(vmax2,      unknown,        compute,     0, decode_vmax2, decode_none, decode_none) \
  ROW(vmax4,      unknown,        compute,     0, decode_vmax4, decode_none, decode_none) \
  /* Comparisons, selections, moves and conversions */ \
  ROW(setp,       compare,        compute,     0, decode_setp) \
  ROW(set,        compare,        compute,     0, decode_set) \
  ROW(selp,       logic,          select,      0, decode_selp) \
  ROW(slct,       logic,          compute,     0, decode_slct) \
  ROW(mov,        free,           copy,        0, decode_mov) \
  ROW(cvt,        convert,        convert,     0, decode_cvt) \
  ROW(cvta,       free,           copy,        0, decode_cvta) \
  ROW(isspacep,   vote,           compute,     0, decode_isspacep) \
  /* Memory */ \
  ROW(ld,         issue_only,     compute,     0, decode_load) \
  ROW(ldu,        issue_only,     compute,     0, decode_load) \
  ROW(st,         issue_only,     compute,     0, decode_store) \
  ROW(atom,       issue_only,     compute,     0, decode_atomic) \
  ROW(red,        issue_only,     compute,     0, decode_atomic) \
  ROW(cp,         issue_only,     compute,     0, decode_cp) \
  ROW(membar,     issue_only,     compute,     0, decode_fence) \
  ROW(fence,      issue_only,     compute,     0, decode_fence) \
  ROW(prefetch,   issue_only,     compute,     0, decode_hint) \
  ROW(prefetchu,  issue_only,     compute,     0, decode_hint) \
  ROW(tex,        issue_only,     compute,     0, decode_texture) \
  ROW(tld4,       unknown,        compute,     0, decode_texture) \
  ROW(suld,       unknown,        compute,     0, decode_surface) \
  ROW(sust,       unknown,        compute,     0, decode_surface) \
  /* Tensor cores */ \
  ROW(wmma,       issue_only,     compute,     0, decode_wmma) \
  ROW(mma,        issue_only,     compute,     0, decode_mma) \
  ROW(ldmatrix,   issue_only,     compute,     0, decode_ldmatrix) \
  /* Warp collectives */ \
  ROW(shfl,       issue_only,     compute,     0, decode_shfl) \
  ROW(vote,       vote,           compute,     0, decode_vote) \
  ROW(match,      warp_reduce,    compute,     0, decode_match) \
  ROW(redux,      warp_reduce,    compute,     0, decode_redux) \
  ROW(activemask, vote,           compute,     0, decode_activemask) \
  /* Control flow and barriers */ \
  ROW(bra,        issue_only,     compute,     0, decode_bra) \
  ROW(brx,        issue_only,     compute,     0, decode_brx) \
  ROW(call,       issue_only,     compute,     0, decode_call) \
  ROW(ret,        issue_only,     compute,     0, decode_ret_or_exit) \
  ROW(exit,       issue_only,     compute,     0, decode_ret_or_exit) \
  ROW(trap,       issue_only,     compute,     0, decode_trap) \
  ROW(bar,        issue_only,     compute,     0, decode_barrier) \
  ROW(barrier,    issue_only,     compute,     0, decode_barrier) \
  ROW(mbarrier,   unknown,        compute,     0, decode_mbarrier) \
  ROW(nanosleep,  unknown,        compute,     0, decode_hint)
// clang-format on
