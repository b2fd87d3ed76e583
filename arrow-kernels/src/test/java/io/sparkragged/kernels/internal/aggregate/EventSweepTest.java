package io.sparkragged.kernels.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.internal.aggregate.EventRange.Direction;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.kernels.testing.DirtyAllocator;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Seeds;
import io.sparkragged.kernels.testing.Types;
import io.sparkragged.kernels.testing.Vectors;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;

/** The sweep against a filter over all events for each row. */
class EventSweepTest {
  private record Event(String key, Long time, String value) {}

  private static final Comparator<Event> ORDER =
      Comparator.comparing(Event::time)
          .thenComparing(Event::value, Comparator.nullsFirst(String::compareTo));

  @Test
  void eachRowGetsItsEventsHoweverOftenItSpills() {
    Seeds.forEach(
        "sweep",
        random -> {
          int shift = random.oneOf(0, 20, 60);
          List<Event> events = events(random, random.between(0, 400), shift, false);
          List<Event> rows = events(random, random.between(0, 60), shift, true);
          BigDecimal within =
              random.oneIn(3)
                  ? null
                  : BigDecimal.valueOf(random.between(0, 40) / 2.0)
                      .multiply(BigDecimal.valueOf(1L << shift));
          EventRange range =
              new EventRange(
                  random.oneOf(Direction.values()),
                  random.oneOf(0, 1, 5, 70, Integer.MAX_VALUE),
                  within);
          int spillEvery = random.oneOf(1, 7, Integer.MAX_VALUE);
          assertThat(sweep(range, events, rows, spillEvery, Integer.MAX_VALUE))
              .containsExactlyInAnyOrderElementsOf(
                  rows.stream().map(row -> row + " " + plain(range, events, row)).toList());
        });
  }

  @Test
  void aListPastTheLimitIsRefused() {
    List<Event> events = Collections.nCopies(4, new Event("a", 1L, "x"));
    List<Event> rows = List.of(new Event("a", 2L, "row"));
    EventRange range = new EventRange(Direction.BEFORE, 9, null);
    assertThat(sweep(range, events, rows, 9, 4)).hasSize(1);
    assertThatThrownBy(() -> sweep(range, events, rows, 9, 3))
        .hasMessageContaining("4 elements in one row, but maxRowElements is 3");
  }

  /** Keys begin each other, times tie often, and a few values are larger than a page. */
  private static List<Event> events(Generator random, int count, int shift, boolean nullTimes) {
    List<Event> events = new ArrayList<>();
    int keys = random.oneOf(1, 3, 40);
    while (events.size() < count) {
      int length = random.oneIn(2000) ? 40_000 : random.between(0, 9);
      events.add(
          new Event(
              random.oneIn(20) ? null : "k".repeat(random.between(0, keys - 1)),
              nullTimes && random.oneIn(10) ? null : (Long) ((long) random.between(-8, 7) << shift),
              random.oneIn(20) ? null : "a".repeat(length) + random.oneOf("", "b", "\0")));
    }
    return events;
  }

  private static List<String> plain(EventRange range, List<Event> events, Event row) {
    List<String> found =
        events.stream()
            .filter(event -> Objects.equals(event.key, row.key) && row.time != null)
            .filter(
                event ->
                    isIn(
                        range,
                        BigDecimal.valueOf(event.time).subtract(BigDecimal.valueOf(row.time))))
            .sorted(ORDER)
            .map(Event::value)
            .toList();
    int length = Math.min(found.size(), range.maxLength());
    return range.looksAhead()
        ? found.subList(0, length)
        : found.subList(found.size() - length, found.size());
  }

  private static boolean isIn(EventRange range, BigDecimal later) {
    BigDecimal within = Objects.requireNonNullElse(range.within(), new BigDecimal("1e30"));
    return switch (range.direction()) {
      case BEFORE -> later.signum() < 0 && later.negate().compareTo(within) <= 0;
      case AT_OR_BEFORE -> later.signum() <= 0 && later.negate().compareTo(within) <= 0;
      case AT_OR_AFTER -> later.signum() >= 0 && later.compareTo(within) < 0;
    };
  }

  private static List<String> sweep(
      EventRange range, List<Event> events, List<Event> rows, int spillEvery, int limit) {
    List<FieldVector> vectors = new ArrayList<>();
    try (DirtyAllocator allocator = new DirtyAllocator()) {
      try {
        for (Field type : List.of(Types.STRING, Types.LONG, Types.STRING, Types.STRING)) {
          vectors.add(type.createVector(allocator));
        }
        Storage[] all = vectors.stream().map(Storage::new).toArray(Storage[]::new);
        Storage[] row = Arrays.copyOf(all, 3);
        EventSweep.Vectors targets =
            new EventSweep.Vectors(Arrays.copyOf(all, 2), new Storage[] {all[3]}, row);
        EventSweep sweep = new EventSweep(range, targets, limit, Pages::new);
        add(events, spillEvery, sweep, columns -> sweep.addEvents(columns, 2));
        add(
            rows,
            spillEvery,
            sweep,
            in -> sweep.addRows(new Column[] {in[0], in[1], in[0], in[1], in[2]}));
        return results(sweep, vectors, spillEvery);
      } finally {
        vectors.forEach(FieldVector::close);
      }
    }
  }

  private static void add(
      List<Event> all, int spillEvery, EventSweep sweep, Consumer<Column[]> add) {
    for (int from = 0, batch = 1; from < all.size(); from += 3, batch++) {
      List<Event> some = all.subList(from, Math.min(all.size(), from + 3));
      try (RootAllocator allocator = new RootAllocator();
          FieldVector keys = Vectors.write(Types.STRING, field(some, Event::key), allocator);
          FieldVector times = Vectors.write(Types.LONG, field(some, Event::time), allocator);
          FieldVector values = Vectors.write(Types.STRING, field(some, Event::value), allocator)) {
        add.accept(new Column[] {new Column(keys), new Column(times), new Column(values)});
      }
      if (batch % spillEvery == 0) {
        sweep.spill();
      }
    }
  }

  private static List<Object> field(List<Event> events, Function<Event, Object> field) {
    return events.stream().map(field).toList();
  }

  private static List<String> results(EventSweep sweep, List<FieldVector> vectors, int spillEvery) {
    List<String> results = new ArrayList<>();
    for (int batch = 1; ; batch++) {
      EventSweep.Result result = sweep.next(2000);
      if (result.size() == 0) {
        return results;
      }
      List<List<Object>> read = vectors.stream().map(Vectors::read).toList();
      for (int i = 0; i < result.size(); i++) {
        Event row =
            new Event(
                (String) read.get(0).get(i),
                (Long) read.get(1).get(i),
                (String) read.get(2).get(i));
        results.add(row + " " + read.get(3).subList(result.starts()[i], result.ends()[i]));
      }
      if (batch % 2 == 0 && spillEvery != 1) {
        sweep.spill();
      }
    }
  }

  private static final class Pages implements PageFile {
    private final Deque<byte[]> pages = new ArrayDeque<>();

    @Override
    public void write(byte[] bytes, int length) {
      pages.add(Arrays.copyOf(bytes, length));
    }

    @Override
    public void endWriting() {}

    @Override
    public byte[] read() {
      return pages.poll();
    }
  }
}
