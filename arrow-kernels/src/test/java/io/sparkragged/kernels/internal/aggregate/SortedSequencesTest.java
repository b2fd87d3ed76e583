package io.sparkragged.kernels.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Selection;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.kernels.testing.DirtyAllocator;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Seeds;
import io.sparkragged.kernels.testing.Types;
import io.sparkragged.kernels.testing.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.junit.jupiter.api.Test;

/** The accumulator and the sliding kernel against a plain sort of keys and values. */
class SortedSequencesTest {
  private static final int GROUPS = SequenceBucket.GROUPS + 2;

  private record Event(Long key, String value) {}

  private static final Comparator<Event> ORDER =
      Comparator.comparing(Event::key, Comparator.nullsFirst(Long::compare))
          .thenComparing(Event::value, Comparator.nullsFirst(String::compareTo));

  @Test
  void groupsSurviveTrimsAndMerges() {
    Seeds.forEach(
        "groups",
        random -> {
          List<Event> events = events(random);
          int maxLength = random.oneOf(0, 1, 5, 40, Integer.MAX_VALUE);
          boolean ignoresNulls = random.oneIn(2);
          int[] groups = new int[events.size()];
          Arrays.setAll(groups, row -> random.oneOf(GroupedAccumulator.NO_GROUP, 0, 255, 256));
          List<List<String>> expected = new ArrayList<>();
          for (int group = 0; group < GROUPS; group++) {
            int wanted = group;
            IntStream rows = IntStream.range(0, groups.length).filter(row -> groups[row] == wanted);
            expected.add(last(maxLength, ignoresNulls, rows.mapToObj(events::get).toList()));
          }
          check(
              events,
              expected,
              (inputs, batch) -> {
                GroupedAccumulator task = new SequenceAccumulator(maxLength, ignoresNulls);
                GroupedAccumulator total = new SequenceAccumulator(maxLength, ignoresNulls);
                task.ensureGroups(GROUPS);
                total.ensureGroups(GROUPS);
                task.add(inputs, groups);
                IntStream.range(0, GROUPS)
                    .forEach(group -> task.forEachPiece(group, state -> total.merge(group, state)));
                return total.results(0, batch);
              });
        });
  }

  @Test
  void framesSlide() {
    Seeds.forEach(
        "frames",
        random -> {
          List<Event> events = events(random);
          if (random.oneIn(3)) {
            events.subList(0, events.size() / 2).sort(ORDER);
          }
          int maxLength = random.oneOf(0, 3, Integer.MAX_VALUE);
          boolean ignoresNulls = random.oneIn(2);
          int[] starts = new int[20];
          int[] ends = new int[starts.length];
          List<List<String>> expected = new ArrayList<>(List.of(List.of()));
          for (int row = 1; row < starts.length; row++) {
            ends[row] = Math.min(events.size(), ends[row - 1] + random.between(0, 9));
            starts[row] = Math.min(ends[row], starts[row - 1] + random.between(0, 7));
            expected.add(last(maxLength, ignoresNulls, events.subList(starts[row], ends[row])));
          }
          check(
              events,
              expected,
              (inputs, batch) ->
                  new SlidingSequences(maxLength, ignoresNulls).apply(inputs, starts, ends, batch));
        });
  }

  /** Keys tie often, and values share long beginnings. A few values are larger than a page. */
  private static List<Event> events(Generator random) {
    List<Event> events = new ArrayList<>();
    int shift = random.oneOf(0, 20, 60);
    for (int left = random.between(0, 400); left > 0; left--) {
      int length = random.oneIn(20_000) ? 300_000 : random.between(0, 20);
      events.add(
          new Event(
              random.oneIn(20) ? null : (long) random.between(-4, 4) << shift,
              random.oneIn(20) ? null : "a".repeat(length) + random.oneOf("", "b", "\0", "\0\0c")));
    }
    return events;
  }

  private static List<String> last(int count, boolean ignoresNulls, List<Event> events) {
    List<String> values =
        events.stream()
            .sorted(ORDER)
            .map(Event::value)
            .filter(value -> value != null || !ignoresNulls)
            .toList();
    return values.subList(Math.max(0, values.size() - count), values.size());
  }

  private static void check(
      List<Event> events,
      List<List<String>> expected,
      BiFunction<Column[], Batch, FieldVector> kernel) {
    try (DirtyAllocator allocator = new DirtyAllocator();
        FieldVector values =
            Vectors.write(
                Types.STRING, events.stream().<Object>map(Event::value).toList(), allocator);
        FieldVector keys =
            Vectors.write(Types.LONG, events.stream().<Object>map(Event::key).toList(), allocator);
        FieldVector target = Types.list(Types.STRING).createVector(allocator)) {
      Batch batch =
          new Batch(
              allocator,
              new Storage(target),
              Integer.MAX_VALUE,
              Long.MAX_VALUE,
              Selection.ALL,
              expected.size());
      assertThat(
              Vectors.read(
                  kernel.apply(new Column[] {new Column(values), new Column(keys)}, batch)))
          .isEqualTo(expected);
    }
  }
}
