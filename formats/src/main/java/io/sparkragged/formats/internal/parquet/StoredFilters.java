package io.sparkragged.formats.internal.parquet;

import io.sparkragged.formats.internal.parquet.read.FileTimes;
import io.sparkragged.formats.internal.parquet.read.PageFilter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.jspecify.annotations.Nullable;

/** The filters by which a file that is converted can skip row groups and pages. */
final class StoredFilters {
  private static final long NANOS_PER_MICRO = 1000;

  private StoredFilters() {}

  /** Spark would compare its own values with the stored ones, so it sees no converted column. */
  static Optional<FilterPredicate> of(
      PageFilter pushed, PlainFooter footer, MessageType schema, FileTimes times) {
    if (!footer.hasKnownOrders()) {
      return Optional.empty();
    }
    List<Type> unchanged =
        schema.getFields().stream().filter(field -> footer.isUnchanged(field.getName())).toList();
    return Stream.concat(
            pushed.predicates(new MessageType(schema.getName(), unchanged), times),
            pushed.filters().stream().flatMap(filter -> nanosecondBounds(filter, footer)))
        .reduce(FilterApi::and);
  }

  /** The bounds take in the whole microsecond, since Spark applies every filter again. */
  private static Stream<FilterPredicate> nanosecondBounds(Filter filter, PlainFooter footer) {
    String name = filter.references().length == 1 ? filter.references()[0] : "";
    if (name.contains(".")
        || !(footer.meaning(name) instanceof Meaning.Count count)
        || count.nanosPerUnit() != 1) {
      return Stream.empty();
    }
    Object least = null;
    Object most = null;
    if (filter instanceof EqualTo equal) {
      least = equal.value();
      most = least;
    } else if (filter instanceof GreaterThan greater) {
      least = greater.value();
    } else if (filter instanceof GreaterThanOrEqual greater) {
      least = greater.value();
    } else if (filter instanceof LessThan less) {
      most = less.value();
    } else if (filter instanceof LessThanOrEqual less) {
      most = less.value();
    }
    Operators.LongColumn column = FilterApi.longColumn(name);
    return Stream.concat(
        nanos(least).<FilterPredicate>map(start -> FilterApi.gtEq(column, start)),
        nanos(most).<FilterPredicate>map(start -> FilterApi.lt(column, start + NANOS_PER_MICRO)));
  }

  /** A number is left out: it belongs to a column that is read as it is stored. */
  private static Stream<Long> nanos(@Nullable Object time) {
    long limit = Long.MAX_VALUE / NANOS_PER_MICRO;
    return !(time instanceof Number)
            && CatalystTypeConverters.convertToCatalyst(time) instanceof Long micros
            && micros > -limit
            && micros < limit
        ? Stream.of(micros * NANOS_PER_MICRO)
        : Stream.empty();
  }
}
