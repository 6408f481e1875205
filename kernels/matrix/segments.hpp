// A System restructured for sweeping.
//
// Each row is a stream of (column, value) entries. Its constant is an entry in the column after the last row, where the
// vector holds 1, and a value's sign marks the end of a choice. A segment interleaves 32 streams, so that the loads of
// a warp coalesce: those of 32 rows, or the two halves of 16. Rows too long for their segment stay in the System, where
// warps read them, a piece each. In the CSR layout a segment is a single row.
#pragma once

#include <squall/options.hpp>

#include "kernels/matrix/system.hpp"

namespace squall::kernels::SQUALL_BACKEND {

inline constexpr Id kStreamsPerSegment = 32;

enum class Coding {
  Packed,  ///< 4 bytes an entry: the column's distance from the row, above a code for the value.
  Coded,   ///< 6 bytes: the column, and a code.
  Wide,    ///< 12 bytes: the column, and the value.
  /// Several copies of the System with other numbers. They share its rows and columns, and each row, weight and
  /// constant of it becomes one for each copy, side by side.
  Copies,
};

/// The parts of the long rows that a warp takes at a time. The warp that finishes a row's last piece joins them all.
struct Pieces {
  Span<const Id> first;  ///< By row, with one more element.
  Span<const Id> row;
  Span<Bounds> value;
  Span<Id> finished;  ///< By a row's first piece. It is 0 between sweeps.
};

struct SegmentsView {
  Id rows;
  Id row_bits;  ///< A segment has 2^row_bits rows.
  Coding coding;
  Id code_bits;
  Id copy_bits;  ///< There are 2^copy_bits copies.
  Span<const Index> first_slot;
  Span<const Id> long_rows;  ///< For each segment, a bit for each row left in the System.
  Span<const Id> columns;
  Span<const ValueCode> codes;
  Span<const double> values;  ///< By code, or by slot if Wide.
  ChoicesView system;
  RealsView constant;
  Pieces pieces;

  [[nodiscard]] SQUALL_HD Id streams() const { return row_bits == 0 ? 1 : kStreamsPerSegment; }
  [[nodiscard]] SQUALL_HD Id streams_per_row() const { return streams() >> row_bits; }
  /// The distance that stands for the constant's column.
  [[nodiscard]] SQUALL_HD int constant_distance() const { return -(1 << (31 - code_bits)); }
  [[nodiscard]] SQUALL_DEVICE bool is_long(Id row) const {
    return !long_rows.empty() && ((long_rows[row >> row_bits] >> (row & ((1U << row_bits) - 1))) & 1) != 0;
  }
  /// The slots of one of a row's streams, to be taken in steps of streams().
  [[nodiscard]] SQUALL_DEVICE Range<Index> slots_of(Id row, Id stream) const {
    const Id segment = row >> row_bits;
    return {first_slot[segment] + (row - (segment << row_bits)) * streams_per_row() + stream, first_slot[segment + 1]};
  }
};

/// Refers to its System, which must outlive it.
struct Segments {
  SegmentsView view{};
  /// A row's computed value is within this fraction of its true one, underflow aside, on a vector that is not negative.
  double error = 0;
  Buffer<Index> first_slot;
  Buffer<Id> long_rows;
  Buffer<Id> columns;
  Buffer<ValueCode> codes;
  Buffer<double> values;
  Buffer<Id> first_piece;
  Buffer<Id> row_of_piece;
  Buffer<Bounds> piece_values;
  Buffer<Id> finished_pieces;
};

/// Takes the smallest coding that fits.
Segments make_segments(Executor& exec, const System& system, Layout layout);

/// Room for 2^bits copies, each of which must then be filled with the numbers that the System has at the time.
Segments make_copies(Executor& exec, const System& system, int bits);
void fill_copy(Executor& exec, const System& system, Id copy, Segments& copies);

}  // namespace squall::kernels::SQUALL_BACKEND
