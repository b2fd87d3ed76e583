package io.sparkragged.formats.internal.parquet.read;

import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/** Chooses the list reader or Spark's reader for each file, from its footer. */
final class ReaderChooser extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>>
    implements Serializable {
  private static final long serialVersionUID = 1L;

  private final ListScan scan;
  private final Function1<PartitionedFile, Iterator<InternalRow>> sparkReader;
  private final @Nullable Function1<PartitionedFile, Iterator<InternalRow>> otherColumnsReader;
  private final SharedConfiguration configuration;

  ReaderChooser(
      ListScan scan,
      Function1<PartitionedFile, Iterator<InternalRow>> sparkReader,
      @Nullable Function1<PartitionedFile, Iterator<InternalRow>> otherColumnsReader,
      SharedConfiguration configuration) {
    this.scan = scan;
    this.sparkReader = sparkReader;
    this.otherColumnsReader = otherColumnsReader;
    this.configuration = configuration;
  }

  @Override
  public Iterator<InternalRow> apply(PartitionedFile file) {
    ParquetFileReader reader;
    try {
      reader = open(file);
    } catch (IOException | RuntimeException e) {
      // Spark's reader will hit the same error, and will report or skip it as configured.
      return sparkReader.apply(file);
    }
    ListBatches batches = new ListBatches(reader, scan);
    boolean inUse = false;
    try {
      if (batches.prepare()) {
        if (otherColumnsReader != null) {
          batches.setOtherColumns(otherColumnsReader.apply(file));
        }
        inUse = true;
      }
    } finally {
      if (!inUse) {
        batches.close();
      }
    }
    return inUse ? asRows(batches) : sparkReader.apply(file);
  }

  /** A columnar scan returns batches through Spark's iterator of rows, hence the cast. */
  @SuppressWarnings("unchecked")
  private static Iterator<InternalRow> asRows(Iterator<?> batches) {
    return (Iterator<InternalRow>) batches;
  }

  private ParquetFileReader open(PartitionedFile file) throws IOException {
    Configuration hadoop = configuration.value();
    return ParquetFileReader.open(
        HadoopInputFile.fromPath(file.toPath(), hadoop),
        HadoopReadOptions.builder(hadoop, file.toPath())
            .withRange(file.start(), file.start() + file.length())
            .withCodecFactory(new Decompressors(hadoop))
            .build());
  }
}
