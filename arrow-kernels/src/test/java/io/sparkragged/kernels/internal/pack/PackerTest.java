package io.sparkragged.kernels.internal.pack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.aggregate.PartitionKernel;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.kernels.internal.pack.Packing.Cut;
import io.sparkragged.kernels.reference.PlainPacking;
import io.sparkragged.kernels.reference.PlainPacking.Piece;
import io.sparkragged.kernels.testing.DirtyAllocator;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Seeds;
import io.sparkragged.kernels.testing.Types;
import io.sparkragged.kernels.testing.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;

class PackerTest {
  private static final long BUFFER = 1 << 20;

  /** Rows of a list of any type, a list that numbers its entries, and a kept value of any type. */
  private record Table(Field entry, Field kept, List<List<Object>> rows, List<Integer> sizes) {
    static Table of(Generator random, Field entry, Field kept, List<Integer> sizes) {
      List<List<Object>> rows = new ArrayList<>();
      for (int size : sizes) {
        long first = (long) rows.size() << Integer.SIZE;
        rows.add(
            Arrays.asList(
                size == 0 && random.oneIn(2) ? null : random.values(size, entry),
                size == 0 && random.oneIn(2) ? null : Lists.tabulate(size, i -> first + i),
                random.value(kept)));
      }
      return new Table(entry, kept, rows, sizes);
    }

    static Table of(Generator random, int longest) {
      List<Integer> sizes =
          Stream.generate(() -> Math.min(longest, random.size()))
              .limit(random.between(0, 60))
              .toList();
      return of(random, random.anyType(), random.anyType(), sizes);
    }

    List<Field> inputTypes() {
      return List.of(Types.list(entry), Types.list(Types.LONG), kept);
    }

    List<Field> resultTypes() {
      return Stream.of(entry, Types.LONG, Types.INT, kept).map(Types::list).toList();
    }

    /** Returns what the result must hold for these pieces. */
    List<Object> packOf(List<Piece> pieces) {
      List<List<Object>> columns = Stream.<List<Object>>generate(ArrayList::new).limit(4).toList();
      for (Piece piece : pieces) {
        List<Object> row = rows.get(piece.row());
        columns.get(0).addAll(Lists.list(row.get(0)).subList(piece.from(), piece.to()));
        columns.get(1).addAll(Lists.list(row.get(1)).subList(piece.from(), piece.to()));
        columns.get(2).add((long) piece.length());
        columns.get(3).add(row.get(2));
      }
      return new ArrayList<>(columns);
    }
  }

  @Test
  void oneBufferGivesThePacksOfTheReference() {
    Seeds.forEach(
        "one buffer",
        random -> {
          for (Cut cut : Cut.values()) {
            int length = length(random);
            Table table = Table.of(random, cut == Cut.NEVER ? length : Integer.MAX_VALUE);
            assertThat(pack(table, packing(length, cut, null, BUFFER), Integer.MAX_VALUE, random))
                .containsExactlyInAnyOrderElementsOf(
                    PlainPacking.pack(table.sizes, length, cut).stream()
                        .map(table::packOf)
                        .toList());
          }
        });
  }

  @Test
  void manyBuffersAndASeedLoseAndDoubleNothing() {
    Seeds.forEach(
        "many buffers",
        random -> {
          for (Cut cut : Cut.values()) {
            int length = length(random);
            Table table = Table.of(random, cut == Cut.NEVER ? length : Integer.MAX_VALUE);
            Long seed = random.oneIn(2) ? null : (Long) 7L;
            Packing packing = packing(length, cut, seed, random.oneOf(1L, 2000L, BUFFER));
            List<List<Object>> packs = pack(table, packing, random.between(1, 20), random);

            List<List<Piece>> found = packs.stream().map(PackerTest::piecesOf).toList();
            assertThat(packs).isEqualTo(found.stream().map(table::packOf).toList());
            assertThat(packs).allMatch(pack -> entries(pack) > 0 && entries(pack) <= length);
            List<List<Piece>> planned = PlainPacking.pack(table.sizes, length, cut);
            if (cut != Cut.AT_PACK_ENDS) {
              assertThat(found.stream().flatMap(List::stream))
                  .containsExactlyInAnyOrderElementsOf(
                      planned.stream().flatMap(List::stream).toList());
            } else if (seed == null) {
              assertThat(found).isEqualTo(planned);
            } else {
              List<List<Object>> expected = planned.stream().map(table::packOf).toList();
              assertThat(packs.stream().map(PackerTest::entries).toList())
                  .isEqualTo(expected.stream().map(PackerTest::entries).toList());
              assertThat(numbers(packs)).isEqualTo(numbers(expected));
            }
          }
        });
  }

  @Test
  void carryingOverKeepsSmallBuffersFull() {
    Generator random = new Generator(1);
    Random normal = new Random(1);
    List<Integer> sizes =
        Stream.generate(() -> (int) Math.min(512, Math.ceil(90 * Math.exp(normal.nextGaussian()))))
            .limit(3000)
            .toList();
    Table table = Table.of(random, Types.NULL, Types.NULL, sizes);

    // On their own, buffers of 60 rows would leave about 3% of padding.
    int packs = pack(table, packing(512, Cut.NEVER, null, 150_000), 60, random).size();

    assertThat(sizes.stream().mapToInt(size -> size).sum() / (512.0 * packs)).isGreaterThan(0.99);
  }

  @Test
  void packsOfLongAndShortPiecesAreSpreadEvenly() {
    Random normal = new Random(1);
    int[] lengths = new int[20_000];
    Arrays.setAll(
        lengths, i -> (int) Math.min(512, Math.ceil(90 * Math.exp(normal.nextGaussian()))));
    int[] packs = BestFit.assign(lengths, lengths.length, 512);

    int count = Arrays.stream(packs).max().orElseThrow() + 1;
    int[] piecesByPart = new int[20];
    Arrays.stream(packs).forEach(pack -> piecesByPart[20 * pack / count]++);
    assertThat(Arrays.stream(piecesByPart)).allMatch(pieces -> Math.abs(pieces - 1000) < 150);
  }

  @Test
  void aRowMayMakeMorePiecesThanOneRoundTakes() {
    Generator random = new Generator(1);
    Table table = Table.of(random, Types.NULL, Types.INT, List.of(1, 270_001, 3));
    List<List<Object>> whole =
        List.of(table.packOf(PlainPacking.pack(table.sizes, 1 << 20, Cut.AT_PACK_ENDS).get(0)));
    for (Cut cut : List.of(Cut.SPLIT, Cut.AT_PACK_ENDS)) {
      List<List<Object>> packs = pack(table, packing(2, cut, null, BUFFER), 3, random);
      assertThat(packs.size()).isEqualTo(135_003);
      assertThat(numbers(packs)).isEqualTo(numbers(whole));
    }
  }

  @Test
  void aSeedDecidesTheShuffle() {
    Generator random = new Generator(1);
    Table table = Table.of(random, Types.NULL, Types.NULL, Collections.nCopies(40, 2));
    for (Cut cut : Cut.values()) {
      List<List<List<Object>>> results =
          Stream.of(1L, 1L, 2L, null)
              .map(seed -> pack(table, packing(4, cut, seed, BUFFER), 40, random))
              .toList();
      assertThat(results.get(0)).isEqualTo(results.get(1));
      assertThat(results.subList(1, 4).stream().map(Set::copyOf)).doesNotHaveDuplicates();
    }
  }

  @Test
  void badRowsAreNamed() {
    Generator random = new Generator(1);
    Table table = Table.of(random, Types.INT, Types.INT, List.of(1, 5, 2));
    assertThatThrownBy(() -> pack(table, packing(4, Cut.NEVER, null, BUFFER), 3, random))
        .isInstanceOfSatisfying(RaggedException.class, e -> assertThat(e.row()).isEqualTo(1))
        .hasMessageStartingWith("pack_sequences: a row of 'a' has 5 entries but length is 4;");

    table.rows.get(2).set(1, null);
    assertThatThrownBy(() -> pack(table, packing(4, Cut.SPLIT, null, BUFFER), 3, random))
        .isInstanceOfSatisfying(RaggedException.class, e -> assertThat(e.row()).isEqualTo(2))
        .hasMessageContaining("'a' has 2 entries but 'b' has 0");
  }

  private static int length(Generator random) {
    return random.oneOf(1, 2, 5, 8, 9, 65, 129, Integer.MAX_VALUE);
  }

  private static Packing packing(int length, Cut cut, Long seed, long bufferBytes) {
    return new Packing(List.of("a", "b"), length, cut, false, seed, bufferBytes);
  }

  private static int entries(List<Object> pack) {
    return Lists.list(pack.get(1)).size();
  }

  private static long[] numbers(List<List<Object>> packs) {
    return packs.stream()
        .flatMap(pack -> Lists.list(pack.get(1)).stream())
        .mapToLong(number -> (Long) number)
        .sorted()
        .toArray();
  }

  /** Tells the pieces by the numbers of their first entries. */
  private static List<Piece> piecesOf(List<Object> pack) {
    List<Piece> pieces = new ArrayList<>();
    int at = 0;
    for (Object size : Lists.list(pack.get(2))) {
      long number = (Long) Lists.list(pack.get(1)).get(at);
      int length = ((Long) size).intValue();
      pieces.add(new Piece((int) (number >> Integer.SIZE), (int) number, (int) number + length));
      at += length;
    }
    return pieces;
  }

  /**
   * Feeds batches with junk in them, each freed as early as it may be, and writes to dirty memory.
   */
  private static List<List<Object>> pack(
      Table table, Packing packing, int batchRows, Generator random) {
    List<FieldVector> results = new ArrayList<>();
    try (DirtyAllocator allocator = new DirtyAllocator();
        RootAllocator inputs = new RootAllocator()) {
      Supplier<Storage[]> newResults =
          () -> {
            List<FieldVector> made =
                table.resultTypes().stream().map(type -> type.createVector(allocator)).toList();
            results.addAll(made);
            return made.stream().map(Storage::new).toArray(Storage[]::new);
          };
      List<FieldVector> batch = new ArrayList<>();
      try {
        long resultBytes = random.oneOf(1L, 100_000L);
        PartitionKernel kernel =
            packing.create(
                new PartitionKernel.Context(0, allocator, newResults, resultBytes, 1 << 20));
        List<List<Object>> packs = new ArrayList<>();
        for (int from = 0, taken = batchRows; taken == batchRows; from += taken) {
          taken = Math.min(batchRows, table.rows.size() - from);
          List<List<Object>> rows = table.rows.subList(from, from + taken);
          for (Field type : table.inputTypes()) {
            int column = batch.size();
            List<Object> values = Lists.tabulate(taken, row -> rows.get(row).get(column));
            batch.add(Vectors.write(type, values, inputs, random));
          }
          kernel.add(batch.stream().map(Column::new).toArray(Column[]::new), taken < batchRows);
          while (kernel.next() != null) {
            List<List<Object>> columns = results.subList(0, 4).stream().map(Vectors::read).toList();
            for (int i = 0; i < columns.get(0).size(); i++) {
              int pack = i;
              packs.add(Lists.tabulate(4, column -> columns.get(column).get(pack)));
            }
          }
          batch.forEach(FieldVector::close);
          batch.clear();
        }
        return packs;
      } finally {
        batch.forEach(FieldVector::close);
        results.forEach(FieldVector::close);
      }
    }
  }
}
