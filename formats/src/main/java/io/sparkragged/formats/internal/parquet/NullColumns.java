package io.sparkragged.formats.internal.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A file's columns with the annotation UNKNOWN, which hold only NULLs and so fit any type.
 *
 * @param stored the file's schema, with those columns as their physical types
 * @param altered the same schema with those columns' types changed, so that comparing the two finds
 *     them
 */
record NullColumns(StructType stored, StructType altered) {
  private static final int TAIL_BYTES = 8;

  /** Reads the raw footer, because older versions of parquet-java drop the annotation. */
  static Optional<NullColumns> of(
      Path file, long bytes, Configuration hadoop, ParquetToSparkSchemaConverter converter)
      throws IOException {
    FileMetaData footer;
    try (FSDataInputStream in = file.getFileSystem(hadoop).open(file)) {
      byte[] tail = new byte[TAIL_BYTES];
      in.readFully(bytes - TAIL_BYTES, tail);
      if (!new String(tail, 4, 4, US_ASCII).equals(ParquetFileWriter.MAGIC_STR)) {
        return Optional.empty();
      }
      in.seek(bytes - TAIL_BYTES - ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt());
      footer = Util.readFileMetaData(new BufferedInputStream(in), true);
    }
    List<SchemaElement> unknown =
        footer.getSchema().stream()
            .filter(column -> column.isSetLogicalType() && column.getLogicalType().isSetUNKNOWN())
            .toList();
    if (unknown.isEmpty()) {
      return Optional.empty();
    }
    unknown.forEach(SchemaElement::unsetLogicalType);
    StructType stored = schema(footer, converter);
    unknown.forEach(
        column -> column.setType(column.getType() == Type.FLOAT ? Type.DOUBLE : Type.FLOAT));
    return Optional.of(new NullColumns(stored, schema(footer, converter)));
  }

  private static StructType schema(FileMetaData footer, ParquetToSparkSchemaConverter converter)
      throws IOException {
    return converter.convert(
        new ParquetMetadataConverter().fromParquetMetadata(footer).getFileMetaData().getSchema());
  }

  /** Replaces the type of each of these columns with {@code retyped} of its stored type. */
  StructType retype(StructType schema, UnaryOperator<DataType> retyped) {
    return (StructType) retype(schema, stored, altered, retyped);
  }

  private static DataType retype(
      DataType type, DataType stored, DataType altered, UnaryOperator<DataType> retyped) {
    if (stored.equals(altered) || type instanceof NullType) {
      return type;
    } else if (stored instanceof StructType one && altered instanceof StructType other) {
      return type instanceof StructType struct
          ? new StructType(
              Arrays.stream(struct.fields())
                  .map(field -> retypeField(field, one, other, retyped))
                  .toArray(StructField[]::new))
          : type;
    } else if (stored instanceof ArrayType one && altered instanceof ArrayType other) {
      return type instanceof ArrayType list
          ? new ArrayType(
              retype(list.elementType(), one.elementType(), other.elementType(), retyped), true)
          : type;
    } else if (stored instanceof MapType one && altered instanceof MapType other) {
      return type instanceof MapType map
          ? new MapType(
              retype(map.keyType(), one.keyType(), other.keyType(), retyped),
              retype(map.valueType(), one.valueType(), other.valueType(), retyped),
              true)
          : type;
    }
    return retyped.apply(stored);
  }

  private static StructField retypeField(
      StructField field, StructType stored, StructType altered, UnaryOperator<DataType> retyped) {
    List<String> names = List.of(stored.fieldNames());
    return names.stream()
        .filter(
            names.contains(field.name()) ? field.name()::equals : field.name()::equalsIgnoreCase)
        .findFirst()
        .map(
            name ->
                retype(
                    field.dataType(),
                    stored.apply(name).dataType(),
                    altered.apply(name).dataType(),
                    retyped))
        .map(type -> new StructField(field.name(), type, field.nullable(), field.metadata()))
        .orElse(field);
  }
}
