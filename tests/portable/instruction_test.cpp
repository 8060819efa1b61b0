// One example for each decoder in each row of the instruction table. The expected values follow
// from the PTX manual; tests/sim/random_kernels_test.cpp compares with a real GPU.

#include <gtest/gtest.h>

#include <set>

#include "arch/finding.h"
#include "portable/ptx_kernel.h"
#include "sim/decoder.h"
#include "sim/grid.h"

namespace warpscope::test {
namespace {

/// One warp runs `code`, after which %r0 of its last lane must hold `expected`. The global words
/// start as 10, 11, 12 and so on, and texture 1 shows them as 4×4 integers.
struct Example {
  const char* code;
  uint32_t expected;
};

constexpr uint32_t f32(float value) { return std::bit_cast<uint32_t>(value); }

// In FP16, 1 is 0x3c00, 2 is 0x4000, 3 is 0x4200, 5 is 0x4500, 6 is 0x4600 and 8 is 0x4800.
constexpr auto examples = std::to_array<Example>({
    {"add.s32 %r0, 2, 3;", 5},
    {"add.u16x2 %r0, 0x0001ffff, 0x00010001;", 0x00020000},
    {"add.f32 %r0, 2.0, 3.0;", f32(5)},
    {"add.f16x2 %r0, 0x4000, 0x4200;", 0x4500},
    {"sub.s32 %r0, 5, 3;", 2},
    {"sub.f32 %r0, 5.0, 3.0;", f32(2)},
    {"sub.f16x2 %r0, 0x4500, 0x4200;", 0x4000},
    {"mul.lo.s32 %r0, 2, 3;", 6},
    {"mul.f32 %r0, 2.0, 3.0;", f32(6)},
    {"mul.f16x2 %r0, 0x4000, 0x4200;", 0x4600},
    {"mad.lo.s32 %r0, 2, 3, 2;", 8},
    {"mad.rn.f32 %r0, 2.0, 3.0, 2.0;", f32(8)},
    {"fma.rn.f32 %r0, 2.0, 3.0, 2.0;", f32(8)},
    {"fma.rn.f16x2 %r0, 0x4000, 0x4200, 0x4000;", 0x4800},
    {"div.s32 %r0, 7, 2;", 3},
    {"div.rn.f32 %r0, 7.0, 2.0;", f32(3.5)},
    {"rem.s32 %r0, 7, 4;", 3},
    {"neg.s32 %r0, -4;", 4},
    {"neg.f32 %r0, 4.0;", f32(-4)},
    {"neg.f16x2 %r0, 0xc0004000;", 0x4000c000},
    {"abs.s32 %r0, -4;", 4},
    {"abs.f32 %r0, -4.0;", f32(4)},
    {"abs.f16x2 %r0, 0xc0004000;", 0x40004000},
    {"min.s32 %r0, -1, 3;", 0xffffffff},
    {"min.s16x2 %r0, 0x0001ffff, 0x00020001;", 0x0001ffff},
    {"min.f32 %r0, 2.0, 3.0;", f32(2)},
    {"min.f16x2 %r0, 0x4000, 0x4200;", 0x4000},
    {"max.s32 %r0, -1, 3;", 3},
    {"max.s16x2 %r0, 0x0001ffff, 0x00020001;", 0x00020001},
    {"max.f32 %r0, 2.0, 3.0;", f32(3)},
    {"max.f16x2 %r0, 0x4000, 0x4200;", 0x4200},
    {"add.cc.u32 %r1, -1, 1; addc.u32 %r0, 2, 3;", 6},
    {"sub.cc.u32 %r1, 0, 1; subc.u32 %r0, 5, 3;", 1},
    {"add.cc.u32 %r1, -1, 1; madc.lo.u32 %r0, 2, 3, 4;", 11},
    {"mul24.lo.u32 %r0, 0x1000002, 3;", 6},
    {"mad24.lo.u32 %r0, 0x1000002, 3, 4;", 10},
    {"dp2a.lo.u32.u32 %r0, 0x00020003, 0x09090405, 1;", 24},
    {"dp4a.u32.u32 %r0, 0x01020304, 0x01010102, 1;", 15},
    {"sad.u32 %r0, 2, 7, 1;", 6},
    {"rcp.rn.f32 %r0, 4.0;", f32(0.25)},
    {"sqrt.rn.f32 %r0, 9.0;", f32(3)},
    {"rsqrt.approx.f32 %r0, 4.0;", f32(0.5)},
    {"lg2.approx.f32 %r0, 8.0;", f32(3)},
    {"ex2.approx.f32 %r0, 3.0;", f32(8)},
    {"ex2.approx.f16x2 %r0, 0x4200;", 0x3c004800},
    {"sin.approx.f32 %r0, 1.5707964;", f32(1)},
    {"cos.approx.f32 %r0, 3.1415927;", f32(-1)},
    {"tanh.approx.f32 %r0, 20.0;", f32(1)},
    {"tanh.approx.f16x2 %r0, 0x4800;", 0x3c00},
    {"copysign.f32 %r0, -1.0, 3.0;", f32(-3)},
    {"testp.infinite.f32 %p0, 0f7f800000; selp.u32 %r0, 1, 2, %p0;", 1},

    {"and.b32 %r0, 12, 10;", 8},
    {"or.b32 %r0, 12, 10;", 14},
    {"xor.b32 %r0, 12, 10;", 6},
    {"not.b32 %r0, 1;", 0xfffffffe},
    {"cnot.b32 %r0, 0;", 1},
    {"lop3.b32 %r0, 0xf0, 0xcc, 0xaa, 0x80;", 0x80},
    {"shl.b32 %r0, 3, 2;", 12},
    {"shr.s32 %r0, -8, 1;", 0xfffffffc},
    {"shf.r.wrap.b32 %r0, 0x20, 1, 4;", 0x10000002},
    {"popc.b32 %r0, 13;", 3},
    {"clz.b32 %r0, 13;", 28},
    {"brev.b32 %r0, 3;", 0xc0000000},
    {"bfind.u32 %r0, 13;", 3},
    {"fns.b32 %r0, 13, 0, 2;", 2},
    {"bfe.u32 %r0, 0xabcd, 4, 8;", 0xbc},
    {"bfi.b32 %r0, 0x1, 0xabcd, 4, 4;", 0xab1d},
    {"bmsk.clamp.b32 %r0, 4, 3;", 0x70},
    {"szext.clamp.s32 %r0, 0x18, 4;", 0xfffffff8},
    {"prmt.b32 %r0, 0x44332211, 0x88776655, 0x0527;", 0x11663388},

    {"vadd2.u32.u32.u32 %r0, 0x0100ffff, 1, 0;", 0x01000000},
    {"vadd4.u32.u32.u32 %r0, 0x0100ffff, 1, 0;", 0x0100ff00},
    {"vsub2.u32.u32.u32 %r0, 0x0100, 1, 0;", 0x00ff},
    {"vsub4.u32.u32.u32 %r0, 0x0100, 1, 0;", 0x01ff},
    {"vavrg2.u32.u32.u32 %r0, 0x0100, 4, 0;", 0x0082},
    {"vavrg4.u32.u32.u32 %r0, 0x0100, 4, 0;", 0x0102},
    {"vabsdiff2.u32.u32.u32 %r0, 0x0100, 4, 0;", 0x00fc},
    {"vabsdiff4.u32.u32.u32 %r0, 0x0100, 4, 0;", 0x0104},
    {"vmin2.u32.u32.u32 %r0, 0x0102, 4, 0;", 4},
    {"vmin4.u32.u32.u32 %r0, 0x0102, 4, 0;", 2},
    {"vmax2.u32.u32.u32 %r0, 0x0102, 4, 0;", 0x0102},
    {"vmax4.u32.u32.u32 %r0, 0x0102, 4, 0;", 0x0104},

    {"setp.lt.s32 %p0, -1, 0; selp.u32 %r0, 1, 2, %p0;", 1},
    {"set.lt.f32.s32 %r0, -1, 0;", f32(1)},
    {"slct.u32.s32 %r0, 1, 2, -1;", 2},
    {"mov.u32 %r0, %laneid;", 31},
    {"cvt.rzi.s32.f32 %r0, 2.75;", 2},
    {"isspacep.shared::cluster %p0, %out; selp.u32 %r0, 1, 2, %p0;", 2},
    {"cvta.shared.u64 %d0, tile; isspacep.shared %p0, %d0; selp.u32 %r0, 1, 2, %p0;", 1},

    {"ld.global.u32 %r0, [%out+4];", 11},
    {"ldu.global.u32 %r0, [%out+8];", 12},
    {"st.shared.u32 [tile], 9; membar.cta; fence.sc.gpu; ld.shared.u32 %r0, [tile];", 9},
    {"atom.global.add.u32 %r0, [%out], 1;", 41},
    {"red.global.add.u32 [%out], 1; ld.global.u32 %r0, [%out];", 42},
    {"cp.async.ca.shared.global [tile], [%out+8], 8; cp.async.wait_all;"
     "ld.shared.u32 %r0, [tile+4];",
     13},
    {"mov.u32 %r0, 1; prefetch.global.L2 [%out]; prefetchu.L1 [%out]; nanosleep.u32 9;", 1},
    {"tex.2d.v4.u32.s32 {%r0, %r1, %r2, %r3}, [1, {1, 2}];", 19},
    {"tld4.r.2d.v4.u32.f32 {%r0, %r1, %r2, %r3}, [1, {1.0, 1.0}];", 14},
    {"suld.b.2d.b32.trap {%r0}, [1, {4, 1}];", 15},
    {"sust.b.2d.b32.trap [1, {4, 1}], {3}; ld.global.u32 %r0, [%out+20];", 3},

    {"wmma.load.c.sync.aligned.row.m16n16k16.global.s32 {%r7, %r6, %r5, %r4, %r3, %r2, %r1, %r0},"
     "[%out], 16;",
     10 + 255},
    {"mov.b32 %r4, 0x40004000; mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
     "{%r0, %r1, %r2, %r3}, {%r4, %r4}, {%r4}, {1.0, 1.0, 1.0, 1.0};",
     f32(33)},
    {"st.shared.u32 [tile+12], 9; ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r1, %r0}, [tile];", 9},

    {"shfl.sync.bfly.b32 %r0, %t, 1, 31, -1;", 30},
    {"setp.lt.u32 %p0, %t, 4; vote.sync.ballot.b32 %r0, %p0, -1;", 15},
    {"shr.u32 %r1, %t, 2; match.any.sync.b32 %r0, %r1, -1;", 0xf0000000},
    {"redux.sync.add.u32 %r0, %t, -1;", 496},
    {"activemask.b32 %r0;", 0xffffffff},

    // The labels follow an instruction that has two pieces.
    {"cp.async.ca.shared.global [tile], [%out], 4; bra A; trap; A: mov.u32 %r0, 1;", 1},
    {"cp.async.ca.shared.global [tile], [%out], 4; T: .branchtargets A, B; brx.idx 1, T;"
     "A: trap; B: mov.u32 %r0, 2;",
     2},
    {".param .b32 got; call.uni (got), seven, (); ld.param.b32 %r0, [got];", 7},
    {"setp.lt.u32 %p0, %t, 4; @%p0 exit; activemask.b32 %r0;", 0xfffffff0},
    {"setp.lt.u32 %p0, %t, 4; bar.red.popc.u32 %r0, 0, %p0;", 4},
    {"setp.lt.u32 %p0, %t, 5; barrier.red.popc.u32 %r0, 0, %p0;", 5},
    {"mbarrier.init.shared.b64 [gate], 32; mbarrier.arrive.shared.b64 %d0, [gate];"
     "mbarrier.test_wait.shared.b64 %p0, [gate], %d0; selp.u32 %r0, 1, 2, %p0;",
     1},
});

/// Notes the decoder of each instruction that has run.
struct DecoderCoverage : sim::Observer {
  bool observes_instructions() const override { return true; }
  void on_instruction(const sim::Context& /*context*/, const sim::Op& op, LaneMask /*lanes*/,
                      LaneMask taken) override {
    if (op.instruction != nullptr && taken != 0)
      used.emplace(traits_of(op.opcode).name, decoder_for(op.opcode, *op.instruction));
  }

  std::set<std::pair<std::string_view, sim::DecodeFunction*>> used;
};

uint32_t result_of(const std::string& code, DecoderCoverage& coverage) {
  PtxKernel kernel(code + "st.global.u32 [%out], %r0;", 1, 32);
  for (uint32_t i = 0; i < kernel.words.size(); ++i) kernel.words[i] = 10 + i;
  kernel.launch->textures = {{.address = kernel.address,
                              .width = 4,
                              .height = 4,
                              .element = sim::Texture::Element::unsigned_integer}};
  kernel.device.observers().add(coverage);
  sim::GridRunner(*kernel.launch, kernel.device, sim::BlockOrder::one_by_one)
      .run(1, std::identity(), {});
  return kernel.words[0];
}

TEST(InstructionTable, EveryRowHasAnExampleThatGivesTheRightValue) {
  DecoderCoverage coverage;
  for (const auto& [code, expected] : examples) {
    SCOPED_TRACE(code);
    EXPECT_NO_THROW(EXPECT_EQ(result_of(code, coverage), expected));
  }
  EXPECT_THROW(result_of("trap;", coverage), Fault);
  for (const sim::OpcodeTraits& row : sim::instruction_table()) {
    for (sim::DecodeFunction* const decoder : row.decoders) {
      if (decoder == nullptr || decoder == sim::decode_none) continue;
      EXPECT_TRUE(coverage.used.contains({row.name, decoder})) << row.name << " lacks an example.";
    }
  }
}

TEST(InstructionTable, AnUnknownOpcodeOrTypeIsRefusedWhenItRuns) {
  DecoderCoverage coverage;
  for (const std::string code : {"frobnicate.b32 %r0, 1;", "rem.f32 %r0, 1.0, 2.0;",
                                 "sub.u16x2 %r0, 1, 2;", "and_.b32 %r0, 1, 2;"}) {
    EXPECT_THROW(result_of(code, coverage), Error) << code;
    EXPECT_EQ(result_of("mov.u32 %r0, 3; bra A; " + code + " A: ", coverage), 3U) << code;
  }
}

TEST(InstructionTable, OnlyTheEmulatorSplitsAnInstructionIntoPieces) {
  const PtxKernel kernel("cp.async.ca.shared.global [tile], [%out], 16;", 1, 32);
  const ptx::Function& function = kernel.launch->program->kernel();
  EXPECT_EQ(std::ranges::count(function.body, "cp", &ptx::Instruction::opcode), 1);
  EXPECT_EQ(function.body.back().operands.size(), 3U);
  EXPECT_EQ(std::ranges::count(kernel.launch->program->ops, sim::Opcode::cp, &sim::Op::opcode), 2);
}

}  // namespace
}  // namespace warpscope::test
