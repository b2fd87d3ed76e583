package io.sparkragged.formats.internal.parquet.write;

import io.sparkragged.bridge.internal.shim.Scala;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.StructType;

/** Writes single files without a Spark job, and looks inside files. */
final class ParquetFiles {
  private ParquetFiles() {}

  static OutputWriter open(
      SparkSession spark,
      ParquetFileFormat format,
      StructType schema,
      Map<String, String> options,
      Path file)
      throws IOException {
    Job job = Job.getInstance(spark.sessionState().newHadoopConfWithOptions(Scala.map(options)));
    return format
        .prepareWrite(spark, job, Scala.map(options), schema)
        .newInstance(
            file.toString(),
            schema,
            new TaskAttemptContextImpl(job.getConfiguration(), new TaskAttemptID()));
  }

  /** Every third row is generic, and the others are unsafe rows in one reused buffer. */
  static void write(OutputWriter writer, RandomTable table) {
    scala.Function1<Object, Object> toInternal =
        CatalystTypeConverters.createToCatalystConverter(table.schema());
    UnsafeProjection toUnsafe = UnsafeProjection.create(table.schema());
    int count = 0;
    for (Row row : table.rows()) {
      InternalRow generic = (InternalRow) toInternal.apply(row);
      writer.write(count++ % 3 == 0 ? generic : toUnsafe.apply(generic));
    }
    writer.close();
  }

  static HadoopInputFile input(Path file) throws IOException {
    return HadoopInputFile.fromPath(
        new org.apache.hadoop.fs.Path(file.toString()), new Configuration());
  }

  /** A reader that checks the pages' checksums. */
  static ParquetFileReader reader(Path file) throws IOException {
    return ParquetFileReader.open(
        input(file), ParquetReadOptions.builder().usePageChecksumVerification().build());
  }

  static ParquetMetadata footer(Path file) throws IOException {
    try (ParquetFileReader reader = reader(file)) {
      return reader.getFooter();
    }
  }

  static List<Path> parts(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
    }
  }

  /** Tells from a flat first column, whose absent levels only parquet-java calls bit-packed. */
  static boolean isPaged(Path file) throws IOException {
    Set<Encoding> encodings = footer(file).getBlocks().get(0).getColumns().get(0).getEncodings();
    return encodings.contains(Encoding.RLE)
        && encodings.stream().noneMatch(encoding -> encoding.name().equals("BIT_PACKED"));
  }
}
