#include "kernels/matrix/segments.hpp"

#include "kernels/matrix/compact.hpp"
#include "kernels/matrix/value_set.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

constexpr Index kMostCodes = 1 << 16;
/// A row up to this long is never set apart.
constexpr Index kShortRow = 64;
constexpr Index kEntriesPerPiece = 768;

/// Calls `visit(column, value)` along one of a row's streams. The streams of a row with choices take turns by choice,
/// and those of a deterministic row by entry.
template <class Visit>
SQUALL_DEVICE void walk_stream(const SegmentsView& matrix, Id row, Id stream, Id streams, const Visit& visit) {
  const ChoicesView& system = matrix.system;
  const bool by_entry = system.first_choice.empty();
  const Range<Id> choices = system.choices_of(row);
  for (Id choice = choices.first + (by_entry ? 0 : stream); choice < choices.last; choice += streams) {
    const Range<Index> entries = system.entries_of(choice);
    const bool with_constant = matrix.constant[choice] != 0 || (!by_entry && entries.size() == 0);
    const Index end = entries.last + with_constant;
    for (Index entry = entries.first + (by_entry ? stream : 0); entry < end; entry += by_entry ? streams : 1) {
      const double value = entry < entries.last ? system.weights[entry] : matrix.constant[choice];
      visit(entry < entries.last ? system.targets[entry] : matrix.rows, !by_entry && entry + 1 == end ? -value : value);
    }
  }
}

/// Sets `first_slot` and `long_rows`.
void place_segments(Executor& exec, Segments& result) {
  const SegmentsView matrix = result.view;
  const Index segments = divide_up(matrix.rows, Index{1} << matrix.row_bits);
  const Buffer<Id> lengths = tabulate<Id>(exec, matrix.rows, [=] SQUALL_DEVICE(Index row) {
    Id longest = 0;
    for (Id stream = 0; stream < matrix.streams_per_row(); ++stream) {
      Id length = 0;
      walk_stream(matrix, static_cast<Id>(row), stream, matrix.streams_per_row(), [&](Id, double) { ++length; });
      longest = greater(longest, length);
    }
    return longest;
  });
  const auto length = lengths.view();
  // One CPU thread reads a long row as fast as a short one.
  const bool set_apart = kOnGpu || matrix.row_bits != 0;
  result.long_rows = Buffer<Id>(exec, segments);
  const auto long_rows = result.long_rows.view();
  result.first_slot = offsets_of(exec, segments, [=] SQUALL_DEVICE(Index segment) {
    const Index first = segment << matrix.row_bits;
    Id longest = 0;
    Id apart = 0;
    for (Index row = first; row < lesser<Index>(matrix.rows, (segment + 1) << matrix.row_bits); ++row) {
      if (set_apart && length[row] > kShortRow) {
        apart |= 1U << (row - first);
      } else {
        longest = greater(longest, length[row]);
      }
    }
    long_rows[segment] = apart;
    return Index{longest} * matrix.streams();
  });
  if (sum(exec, segments, [=] SQUALL_DEVICE(Index segment) { return long_rows[segment] != 0; }) == 0) {
    result.long_rows = {};
  }
  result.view.first_slot = result.first_slot.view();
  result.view.long_rows = result.long_rows.view();
}

/// A row with choices is cut only between them.
void cut_long_rows(Executor& exec, Segments& result) {
  const SegmentsView matrix = result.view;
  const Buffer<Index> starts = offsets_of(exec, matrix.rows, [=] SQUALL_DEVICE(Index row) -> Index {
    if (!matrix.is_long(static_cast<Id>(row))) return 0;
    const Index pieces = matrix.system.entries_of_state(row).size() / kEntriesPerPiece + 1;
    return matrix.system.first_choice.empty() ? pieces : lesser<Index>(pieces, matrix.system.choices_of(row).size());
  });
  const auto start = starts.view();
  result.first_piece = narrowed(exec, starts);
  result.row_of_piece = Buffer<Id>(exec, total_of(starts));
  for_each(exec, matrix.rows, [=, owner = result.row_of_piece.view()] SQUALL_DEVICE(Index row) {
    for (Index piece = start[row]; piece < start[row + 1]; ++piece) owner[piece] = static_cast<Id>(row);
  });
  result.piece_values = Buffer<Bounds>(exec, result.row_of_piece.size());
  result.finished_pieces = Buffer<Id>::zeros(exec, result.row_of_piece.size());
  result.view.pieces = {result.first_piece.view(), result.row_of_piece.view(), result.piece_values.view(),
                        result.finished_pieces.view()};
}

/// Adds the streams' values to the set, and returns the farthest that a column lies from its row.
double survey(Executor& exec, const SegmentsView& matrix, const ValueSet& values) {
  return maximum(exec, matrix.rows, [=] SQUALL_DEVICE(Index index) {
    const auto row = static_cast<Id>(index);
    Id farthest = 0;
    if (row == 0) values.add(0);  // For padding.
    if (matrix.is_long(row)) return 0.0;
    walk_stream(matrix, row, 0, 1, [&](Id column, double value) {
      if (column != matrix.rows) farthest = greater(farthest, column > row ? column - row : row - column);
      values.add(value);
    });
    return static_cast<double>(farthest);
  });
}

void fill_segments(Executor& exec, Segments& result, const ValueSet& values, Span<const Index> code_at_slot) {
  const SegmentsView matrix = result.view;
  const auto columns = result.columns.view();
  const auto codes = result.codes.view();
  const auto wide_values = result.values.view();
  const Index streams = (matrix.first_slot.size - 1) * matrix.streams();
  for_each(exec, streams, [=] SQUALL_DEVICE(Index index) {
    const auto row = static_cast<Id>(index / matrix.streams_per_row());
    const auto stream = static_cast<Id>(index % matrix.streams_per_row());
    Range<Index> slots = matrix.slots_of(row, stream);
    const auto put = [&](Id column, double value) {
      const auto code = static_cast<Id>(matrix.coding == Coding::Wide ? 0 : code_at_slot[values.find(value)]);
      if (matrix.coding == Coding::Packed) {
        column = (column == matrix.rows ? matrix.constant_distance() : column - row) << matrix.code_bits | code;
      } else if (matrix.coding == Coding::Coded) {
        codes[slots.first] = static_cast<ValueCode>(code);
      } else {
        wide_values[slots.first] = value;
      }
      columns[slots.first] = column;
      slots.first += matrix.streams();
    };
    if (row < matrix.rows && !matrix.is_long(row)) walk_stream(matrix, row, stream, matrix.streams_per_row(), put);
    while (slots.first < slots.last) put(matrix.rows, 0);
  });
}

double step_error(Executor& exec, const System& system) {
  const double longest = maximum(exec, system.rows.choices(), [rows = system.rows.view()] SQUALL_DEVICE(Index choice) {
    return static_cast<double>(rows.entries_of(choice).size());
  });
  return system.rows.error + (longest / 2 + 3) * kRounding;
}

Id row_bits_of(Layout layout) {
  if (layout == Layout::Auto) layout = kOnGpu ? Layout::Segments32 : Layout::Csr;
  return layout == Layout::Csr ? 0 : layout == Layout::Segments16 ? 4 : 5;
}

}  // namespace

Segments make_segments(Executor& exec, const System& system, Layout layout) {
  Segments result;
  SegmentsView& matrix = result.view;
  matrix.rows = system.rows.states;
  matrix.row_bits = row_bits_of(layout);
  matrix.system = system.rows.view();
  matrix.constant = system.constant.view();
  place_segments(exec, result);
  if (kOnGpu && !result.long_rows.empty()) cut_long_rows(exec, result);
  result.error = step_error(exec, system);

  const Index slots = total_of(result.first_slot);
  auto value_slots = Buffer<Word>::nones(exec, 2 * lesser(kMostCodes, slots + 1));
  auto value_count = Buffer<Id>::zeros(exec, 1);
  const ValueSet values{value_slots.view(), value_count.view()};
  const auto farthest = static_cast<Index>(survey(exec, matrix, values));
  const Id distinct = value_count.read(0);
  matrix.code_bits = greater(1, bits_below(distinct));
  const bool packs = bits_below(farthest + 1) + 1 + matrix.code_bits <= 32;
  matrix.coding = distinct > kMostCodes ? Coding::Wide : packs ? Coding::Packed : Coding::Coded;

  result.columns = Buffer<Id>(exec, slots);
  result.codes = Buffer<ValueCode>(exec, matrix.coding == Coding::Coded ? slots : 0);
  result.values = Buffer<double>(exec, matrix.coding == Coding::Wide ? slots : distinct);
  const Buffer<Index> code_at_slot = offsets_of(
      exec, values.slots.size, [=] SQUALL_DEVICE(Index slot) { return values.slots[slot] != ValueSet::kFree; });
  if (matrix.coding != Coding::Wide) {
    for_each(exec, values.slots.size,
             [=, code = code_at_slot.view(), table = result.values.view()] SQUALL_DEVICE(Index slot) {
               if (values.slots[slot] != ValueSet::kFree) table[code[slot]] = double_of(values.slots[slot]);
             });
  }
  fill_segments(exec, result, values, code_at_slot.view());
  matrix.columns = result.columns.view();
  matrix.codes = result.codes.view();
  matrix.values = result.values.view();
  exec.monitor().count("matrix rows", matrix.rows);
  exec.monitor().count("matrix entries", static_cast<double>(system.rows.targets.size()));
  exec.monitor().count("matrix slots, with constants and padding", static_cast<double>(slots));
  return result;
}

Segments make_copies(Executor& exec, const System& system, int bits) {
  Segments result;
  const Index entries = system.rows.weights.size() << bits;
  result.values = Buffer<double>(exec, entries + (system.constant.size() << bits));
  SegmentsView& matrix = result.view;
  matrix.rows = system.rows.states << bits;
  matrix.row_bits = row_bits_of(Layout::Auto);
  matrix.coding = Coding::Copies;
  matrix.copy_bits = bits;
  matrix.system = system.rows.view();
  matrix.system.weights = plain_reals(result.values.view().slice(0, entries));
  matrix.constant = plain_reals(result.values.view().slice(entries, system.constant.size() << bits));
  return result;
}

void fill_copy(Executor& exec, const System& system, Id copy, Segments& copies) {
  const auto weights = system.rows.weights.view();
  const auto constant = system.constant.view();
  for_each(exec, weights.size + constant.size,
           [=, out = copies.values.view(), bits = copies.view.copy_bits] SQUALL_DEVICE(Index i) {
             out[i << bits | copy] = i < weights.size ? weights[i] : constant[i - weights.size];
           });
  copies.error = greater(copies.error, step_error(exec, system));
}

}  // namespace squall::kernels::SQUALL_BACKEND
