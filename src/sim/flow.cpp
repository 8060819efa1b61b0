#include "sim/flow.h"

#include <algorithm>
#include <map>
#include <span>

namespace warpscope::sim {
namespace {

struct BasicBlock {
  uint32_t first = 0;
  uint32_t last = 0;
  std::vector<uint32_t> next;
  std::vector<uint32_t> previous;
};

std::vector<BasicBlock> find_blocks(Program& program, const Routine& routine) {
  const uint32_t end = routine.first_op + routine.op_count;
  program.ops[routine.first_op].starts_basic_block = true;
  for (uint32_t pc = routine.first_op; pc < end; ++pc) {
    if (program.ops[pc].flow == Flow::next) continue;
    if (pc + 1 < end) program.ops[pc + 1].starts_basic_block = true;
    for (const uint32_t next : successors(program, pc)) program.ops[next].starts_basic_block = true;
  }
  std::vector<BasicBlock> blocks;
  std::map<uint32_t, uint32_t> block_at;
  for (uint32_t pc = routine.first_op; pc < end; ++pc) {
    if (program.ops[pc].starts_basic_block) {
      block_at[pc] = blocks.size();
      blocks.push_back({.first = pc});
    }
    blocks.back().last = pc;
  }
  for (uint32_t index = 0; index < blocks.size(); ++index) {
    for (const uint32_t pc : successors(program, blocks[index].last)) {
      blocks[index].next.push_back(block_at[pc]);
      blocks[block_at[pc]].previous.push_back(index);
    }
    // The search below finishes with the first block that it enters, which ranks it last.
    std::ranges::sort(blocks[index].next, std::greater());
  }
  return blocks;
}

/// Orders strongly connected components topologically, and each loop's inside in the same way.
class Ranker {
 public:
  Ranker(Program& program, std::vector<BasicBlock> blocks)
      : program_(program), blocks_(std::move(blocks)), open_(blocks_.size()) {}

  void rank_all() {
    std::vector<uint32_t> all(blocks_.size());
    for (uint32_t index = 0; index < all.size(); ++index) all[index] = index;
    rank(all);
  }

 private:
  void rank(const std::vector<uint32_t>& members) {
    for (std::vector<uint32_t>& component : components(members)) {
      const BasicBlock& head = blocks_[component.front()];
      for (uint32_t pc = head.first; pc <= head.last; ++pc) program_.ops[pc].rank = 2 * ++count_;
      component.erase(component.begin());
      rank(component);
      program_.ops[head.first].loop_end = 2 * count_ + 1;
    }
  }

  /// Searches depth-first from `root` over the blocks that are still open, and appends each as it
  /// finishes.
  void search(uint32_t root, std::vector<uint32_t> BasicBlock::* edges,
              std::vector<uint32_t>& finished) {
    if (!open_[root]) return;
    open_[root] = false;
    std::vector<std::pair<uint32_t, size_t>> stack{{root, 0}};
    while (!stack.empty()) {
      auto& [block, edge] = stack.back();
      if (edge == (blocks_[block].*edges).size()) {
        finished.push_back(block);
        stack.pop_back();
      } else if (const uint32_t other = (blocks_[block].*edges)[edge++]; open_[other]) {
        open_[other] = false;
        stack.emplace_back(other, 0);
      }
    }
  }

  /// Kosaraju's algorithm. Each component starts with the block through which it is entered.
  std::vector<std::vector<uint32_t>> components(const std::vector<uint32_t>& members) {
    for (const uint32_t block : members) open_[block] = true;
    std::vector<uint32_t> entries;
    for (const uint32_t block : members) {
      const auto from_inside = [&](uint32_t other) { return open_[other]; };
      if (block == 0 || !std::ranges::all_of(blocks_[block].previous, from_inside)) {
        entries.push_back(block);
      }
    }
    std::ranges::sort(entries, std::greater());
    std::vector<uint32_t> finished;
    for (const uint32_t block : entries) search(block, &BasicBlock::next, finished);
    for (const uint32_t block : members) search(block, &BasicBlock::next, finished);

    for (const uint32_t block : members) open_[block] = true;
    std::vector<std::vector<uint32_t>> found;
    for (size_t i = finished.size(); i-- > 0;) {
      if (!open_[finished[i]]) continue;
      search(finished[i], &BasicBlock::previous, found.emplace_back());
      std::ranges::reverse(found.back());
    }
    return found;
  }

  Program& program_;
  std::vector<BasicBlock> blocks_;
  std::vector<bool> open_;
  uint32_t count_ = 0;
};

}  // namespace

std::vector<uint32_t> successors(const Program& program, uint32_t pc) {
  const Op& op = program.ops[pc];
  auto next =
      op.flow == Flow::branch_table ? program.branch_tables[op.target] : std::vector<uint32_t>();
  if (op.flow == Flow::branch) next.push_back(op.target);
  const bool jumps = !next.empty() || op.flow == Flow::leave || op.flow == Flow::exit;
  if (!jumps || op.guard != true_predicate || op.guard_flip != 0) next.push_back(pc + 1);
  return next;
}

std::set<uint32_t> reachable(const Program& program, uint32_t pc,
                             const std::function<bool(const Op&)>& passes) {
  std::set<uint32_t> found;
  for (std::vector<uint32_t> pending{pc}; !pending.empty();) {
    const uint32_t from = pending.back();
    pending.pop_back();
    for (const uint32_t next : successors(program, from)) {
      if (found.insert(next).second && (!passes || passes(program.ops[next])))
        pending.push_back(next);
    }
  }
  return found;
}

std::vector<int> lines_of_loops(const Program& program, uint32_t pc) {
  // A loop's ranks run from its head's to its head's loop_end, so the outermost has the lowest
  // head.
  const std::set<uint32_t> ahead = reachable(program, pc);
  if (!ahead.contains(pc)) return {};
  const Op* head = &program.ops[pc];
  for (const uint32_t at : ahead) {
    if (program.ops[at].rank < head->rank) head = &program.ops[at];
  }
  std::vector<int> lines;
  for (const bool decides : {true, false}) {
    for (const uint32_t at : ahead) {
      const Op& op = program.ops[at];
      if (op.rank < head->loop_end && op.line > 0 && (op.guard != true_predicate) == decides)
        lines.push_back(op.line);
    }
  }
  return lines;
}

void rank_instructions(Program& program, const Routine& routine) {
  Ranker(program, find_blocks(program, routine)).rank_all();
}

}  // namespace warpscope::sim
