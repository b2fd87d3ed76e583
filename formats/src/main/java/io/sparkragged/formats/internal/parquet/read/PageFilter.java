package io.sparkragged.formats.internal.parquet.read;

import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;

/** A scan's pushed filters, with the settings by which Spark turns them into Parquet's. */
public record PageFilter(
    List<Filter> filters,
    boolean dates,
    boolean timestamps,
    boolean decimals,
    boolean stringPredicates,
    int inThreshold,
    boolean caseSensitive)
    implements Serializable {

  public static PageFilter of(List<Filter> filters, SQLConf settings, Configuration hadoop) {
    boolean skipsPages =
        settings.parquetFilterPushDown()
            && hadoop.getBoolean(ParquetInputFormat.COLUMN_INDEX_FILTERING_ENABLED, true);
    return new PageFilter(
        skipsPages ? List.copyOf(filters) : List.of(),
        settings.parquetFilterPushDownDate(),
        settings.parquetFilterPushDownTimestamp(),
        settings.parquetFilterPushDownDecimal(),
        settings.parquetFilterPushDownStringPredicate(),
        settings.parquetFilterPushDownInFilterThreshold(),
        settings.caseSensitiveAnalysis());
  }

  /** Returns the filter with which Spark's reader skips pages of a file. */
  FilterCompat.Filter forFile(MessageType schema, FileTimes times) {
    return predicates(schema, times)
        .reduce(FilterApi::and)
        .map(FilterCompat::get)
        .orElse(FilterCompat.NOOP);
  }

  public Stream<FilterPredicate> predicates(MessageType schema, FileTimes times) {
    ParquetFilters translator = translator(schema, times);
    return filters.stream()
        .map(translator::createFilter)
        .filter(scala.Option::isDefined)
        .map(scala.Option::get);
  }

  /** Later Spark versions add an optional last argument, for filters on variants. */
  private ParquetFilters translator(MessageType schema, FileTimes times) {
    Object[] arguments = {
      schema,
      dates,
      timestamps,
      decimals,
      stringPredicates,
      inThreshold,
      caseSensitive,
      times.datetime(),
      scala.Option.empty()
    };
    Constructor<?> constructor = ParquetFilters.class.getConstructors()[0];
    try {
      return (ParquetFilters)
          constructor.newInstance(Arrays.copyOf(arguments, constructor.getParameterCount()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot create Spark's ParquetFilters", e);
    }
  }
}
