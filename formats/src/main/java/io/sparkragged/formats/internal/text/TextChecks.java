package io.sparkragged.formats.internal.text;

import io.sparkragged.bridge.internal.Tasks;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The first pass over an input: checks every file in Spark's tasks, a large one in parts. */
public final class TextChecks {
  private static final long MIN_PART_BYTES = 4 << 20;

  /** Checks a file or a part of one, and returns what it has learnt. */
  public interface Check<S> extends Serializable {
    /** For a part, returns null if the file must be checked as a whole after all. */
    @Nullable S run(TextFile file, Charset charset) throws IOException;
  }

  private TextChecks() {}

  /** Returns each file's result, in the order of the paths. */
  public static <S> Map<TextFile, S> run(
      TextSource source, Check<S> check, Class<S> type, BiConsumer<S, S> merge) {
    List<TextFile> files = source.files();
    List<TextFile> parts = parts(source, files);
    List<S> ofParts = inTasks(source, parts, check, type);
    Map<TextFile, S> results = new LinkedHashMap<>();
    Set<TextFile> undecided = new LinkedHashSet<>();
    for (int i = 0; i < parts.size(); i++) {
      TextFile file = parts.get(i).whole();
      S result = ofParts.get(i);
      S earlier = results.putIfAbsent(file, result);
      if (result == null) {
        undecided.add(file);
      } else if (earlier != null) {
        merge.accept(earlier, result);
      }
    }
    Iterator<S> again = inTasks(source, List.copyOf(undecided), check, type).iterator();
    undecided.forEach(file -> results.put(file, again.next()));
    return results;
  }

  /** Sizes the parts as Spark sizes the splits of a scan. */
  private static List<TextFile> parts(TextSource source, List<TextFile> files) {
    SparkSession spark = source.spark();
    long perCore =
        files.stream().mapToLong(TextFile::length).sum()
            / spark.sparkContext().defaultParallelism();
    long most = JavaUtils.byteStringAsBytes(spark.conf().get("spark.sql.files.maxPartitionBytes"));
    long size = Math.min(most, Math.max(MIN_PART_BYTES, perCore + 1));
    return files.stream()
        .flatMap(
            file ->
                file.length() <= size || file.isCompressed()
                    ? Stream.of(file)
                    : LongStream.iterate(0, at -> at < file.length(), at -> at + size)
                        .mapToObj(at -> file.part(at, at + size)))
        .toList();
  }

  private static <S> List<S> inTasks(
      TextSource source, List<TextFile> files, Check<S> check, Class<S> type) {
    return files.isEmpty()
        ? List.of()
        : Tasks.collect(Tasks.spread(source.spark(), files), file -> checked(file, check), type);
  }

  private static <S> @Nullable S checked(TextFile file, Check<S> check) throws IOException {
    try {
      Charset charset = Encodings.of(file);
      return file.isWhole() || file.canSplit(charset) ? check.run(file, charset) : null;
    } catch (IOException failure) {
      if (!file.isWhole()) {
        // Only a pass over the whole file can tell the number of the line.
        return null;
      }
      throw failure instanceof CharacterCodingException
          ? Encodings.failure(file, Encodings.of(file))
          : new TextException("Cannot read " + file + ": " + failure.getMessage());
    }
  }
}
