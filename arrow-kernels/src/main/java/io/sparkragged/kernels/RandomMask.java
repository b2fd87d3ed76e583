package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.LongSet;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.build.PatchedBuilder;
import io.sparkragged.kernels.internal.build.StructBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Equality;
import io.sparkragged.kernels.internal.random.SeededRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.jspecify.annotations.Nullable;

/**
 * Hides entries for a model to guess, as BERT's training does.
 *
 * <p>Any change to which numbers are drawn, or in what order, changes users' data sets.
 */
public final class RandomMask {
  private static final List<String> FIELDS = List.of("values", "positions", "labels");

  /** Keeps a row's mask independent of the negatives that it draws with the same seed. */
  private static final long SALT = 0x6D61736B6D61736BL;

  /**
   * The arguments that may be left out, as null.
   *
   * @param skip lists of the entries that are never drawn
   * @param ignore the label of the entries that are not drawn, which without it have none
   * @param keepRate the chance that a drawn entry stays as it is
   * @param randomIds what else may stand in for a drawn entry, if the entries are integers
   */
  public record Options(
      @Nullable ListVector skip,
      @Nullable FieldVector ignore,
      @Nullable FieldVector keepRate,
      @Nullable RandomIds randomIds) {}

  /** With the chance {@code rate}, a drawn entry becomes an id from {@code [low, high)}. */
  public record RandomIds(FieldVector rate, FieldVector low, FieldVector high) {}

  private record IdColumns(Column rates, Column lows, Column highs) {}

  private final Batch batch;
  private final Column rows;
  private final Column rates;
  private final Column seeds;
  private final @Nullable Column skips;
  private final @Nullable Equality isSkipped;
  private final boolean labelsAll;
  private final @Nullable Column keepRates;
  private final @Nullable IdColumns ids;
  private final Column[] arguments;

  private final CopyBuilder entries;
  private final PatchedBuilder patched;
  private final LongBuilder positions;
  private final CopyBuilder labels;
  private final ListBuilder[] fields;

  private final SeededRandom random = new SeededRandom();
  private final LongSet skippedIds = new LongSet();
  private int[] candidates = {};

  private RandomMask(
      ListVector values,
      FieldVector rate,
      FieldVector mask,
      FieldVector seed,
      Options options,
      KernelContext context) {
    RandomIds randomIds = options.randomIds();
    FieldVector[] others =
        Stream.concat(
                Stream.of(rate, mask, seed, options.skip(), options.ignore(), options.keepRate()),
                Stream.ofNullable(randomIds)
                    .flatMap(given -> Stream.of(given.rate(), given.low(), given.high())))
            .filter(Objects::nonNull)
            .toArray(FieldVector[]::new);
    batch = context.batch(values, others);
    arguments = Arrays.stream(others).map(Column::new).toArray(Column[]::new);
    rows = new Column(values);
    Column elements = rows.elements();
    rates = shares(rate, "rate");
    seeds = Column.ofIntegers(seed, 0, "seed");
    skips = options.skip() == null ? null : new Column(options.skip());
    if (skips != null && !skips.hasTypeOf(rows)) {
      throw new IllegalArgumentException(
          "skip " + skips.field() + " lacks the type of the values " + rows.field());
    }
    isSkipped = skips == null ? null : Equality.between(elements, skips.elements());
    keepRates = options.keepRate() == null ? null : shares(options.keepRate(), "keepRate");
    ids = randomIds == null ? null : idColumns(randomIds, values);
    labelsAll = options.ignore() != null;

    entries = new CopyBuilder(batch, elements, new Column(mask));
    patched = new PatchedBuilder(entries);
    positions = new LongBuilder(batch);
    labels =
        options.ignore() == null
            ? new CopyBuilder(batch, elements)
            : new CopyBuilder(batch, elements, new Column(options.ignore()));
    fields =
        new ListBuilder[] {
          new ListBuilder(batch, patched),
          new ListBuilder(batch, positions),
          new ListBuilder(batch, labels)
        };
  }

  /**
   * Draws the share {@code rate} of the entries that are neither NULL nor skipped, but at least one
   * unless the rate is 0. Gives a struct of the {@code values} with {@code mask} in their places,
   * their ascending {@code positions}, and as {@code labels} what stood there.
   *
   * <pre>
   * values [a, b, c, d]   rate 0.5   mask x   may give ([a, x, c, x], [1, 3], [b, d])
   * </pre>
   */
  public static StructVector mask(
      ListVector values,
      FieldVector rate,
      FieldVector mask,
      FieldVector seed,
      Options options,
      KernelContext context) {
    RandomMask masker = new RandomMask(values, rate, mask, seed, options, context);
    return masker.batch.buildStructs(
        new StructBuilder(masker.batch, FIELDS, masker.fields), masker::isNull, masker::append);
  }

  private boolean isNull(int row) {
    boolean isNull = rows.isNull(row);
    for (Column argument : arguments) {
      isNull |= argument.isNull(row);
    }
    return isNull;
  }

  private void append(int row) {
    double rate = Checks.share("rate", rates.number(row));
    double kept = keepRates == null ? 0 : Checks.share("keep_rate", keepRates.number(row));
    double unmasked = kept;
    if (ids != null) {
      unmasked += Checks.share("random_rate", ids.rates.number(row));
      Checks.share("keep_rate + random_rate", unmasked);
      Checks.idsFit(ids.lows.integer(row), ids.highs.integer(row), rows.elements().width());
    }
    batch.checkElements(rows.length(row));
    random.reset(seeds.integer(row) ^ SALT);
    int count = draw(listCandidates(row), rate);

    int firstPosition = positions.extend(count);
    int next = rows.start(row);
    for (int i = 0; i < count; i++) {
      int entry = candidates[i];
      positions.set(firstPosition + i, entry - rows.start(row));
      appendUndrawn(row, next, entry);
      next = entry + 1;
      labels.append(entry, next);
      double fate = random.nextDouble();
      if (fate >= unmasked) {
        entries.appendFiller(row, 1);
      } else {
        entries.append(entry, next);
        if (ids != null && fate >= kept) {
          long low = ids.lows.integer(row);
          patched.patchLast(low + random.nextLong(ids.highs.integer(row) - low));
        }
      }
    }
    appendUndrawn(row, next, rows.end(row));
    for (ListBuilder field : fields) {
      field.endList();
    }
  }

  private void appendUndrawn(int row, int from, int to) {
    entries.append(from, to);
    if (labelsAll) {
      labels.appendFiller(row, to - from);
    }
  }

  /** Lists the entries that may be drawn, and returns their number. */
  private int listCandidates(int row) {
    if (candidates.length < rows.length(row)) {
      candidates = new int[rows.length(row)];
    }
    IntPredicate skipped = skippedIn(row);
    int count = 0;
    for (int entry = rows.start(row), end = rows.end(row); entry < end; entry++) {
      if (!rows.elements().isNull(entry) && !skipped.test(entry)) {
        candidates[count++] = entry;
      }
    }
    return count;
  }

  private IntPredicate skippedIn(int row) {
    Column lists = skips;
    Equality equality = isSkipped;
    if (lists == null || equality == null) {
      return entry -> false;
    } else if (lists.elements().holdsIntegers()) {
      skippedIds.reset(lists.length(row));
      for (int i = lists.start(row); i < lists.end(row); i++) {
        if (!lists.elements().isNull(i)) {
          skippedIds.add(lists.elements().integer(i));
        }
      }
      return entry -> skippedIds.contains(rows.elements().integer(entry));
    }
    return entry -> {
      for (int i = lists.start(row); i < lists.end(row); i++) {
        if (equality.test(entry, i)) {
          return true;
        }
      }
      return false;
    };
  }

  /** Brings the drawn candidates to the front, in order, and returns their number. */
  private int draw(int size, double rate) {
    int count = size == 0 || rate == 0 ? 0 : (int) Math.max(1, Math.round(size * rate));
    for (int i = 0; i < count; i++) {
      int other = i + (int) random.nextLong(size - i);
      int drawn = candidates[other];
      candidates[other] = candidates[i];
      candidates[i] = drawn;
    }
    Arrays.sort(candidates, 0, count);
    return count;
  }

  private static IdColumns idColumns(RandomIds given, ListVector values) {
    if (!new Column(values).elements().holdsIntegers()) {
      throw new IllegalArgumentException(
          "random ids need lists of integers, not " + values.getField());
    }
    return new IdColumns(
        shares(given.rate(), "the rate of random ids"),
        Column.ofIntegers(given.low(), 0, "low"),
        Column.ofIntegers(given.high(), 0, "high"));
  }

  private static Column shares(FieldVector vector, String name) {
    Column column = new Column(vector);
    if (!column.holdsFloatingPoint() && !column.holdsIntegers()) {
      throw new IllegalArgumentException(name + " must be numbers, not " + vector.getField());
    }
    return column;
  }
}
