package io.sparkragged.formats.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sparkragged.bridge.internal.Tasks;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.spark.network.util.JavaUtils;

/** Surveys an input's files in Spark's tasks, and a large file in several. */
final class CsvSurveys {
  private CsvSurveys() {}

  static Map<TextFile, CsvSurvey> of(TextSource source, CsvSniffer sniffer) throws IOException {
    TextOptions options = source.options();
    List<TextFile> files = source.files();
    Map<TextFile, CsvSurvey> surveys = new HashMap<>();
    // With more files than cores, whole files keep the cluster busy.
    if (files.size() < source.spark().sparkContext().defaultParallelism()) {
      for (TextFile file : files) {
        inParts(source, file, sniffer).ifPresent(survey -> surveys.put(file, survey));
      }
    }
    List<TextFile> rest = files.stream().filter(file -> !surveys.containsKey(file)).toList();
    List<CsvSurvey> whole =
        Tasks.collect(
            Tasks.spread(source.spark(), rest),
            file -> CsvSurvey.ofFile(file, sniffer, options),
            CsvSurvey.class);
    for (int i = 0; i < rest.size(); i++) {
      surveys.put(rest.get(i), whole.get(i));
    }
    Map<TextFile, CsvSurvey> inOrder = new LinkedHashMap<>();
    files.forEach(file -> inOrder.put(file, surveys.get(file)));
    return inOrder;
  }

  private static Optional<CsvSurvey> inParts(TextSource source, TextFile file, CsvSniffer sniffer)
      throws IOException {
    TextOptions options = source.options();
    long partBytes =
        JavaUtils.byteStringAsBytes(source.spark().conf().get("spark.sql.files.maxPartitionBytes"));
    long length = file.splittableLength();
    if (length <= partBytes || !Encodings.of(file, options).equals(UTF_8)) {
      return Optional.empty();
    }
    CsvLayout layout;
    try {
      layout = sniffer.sniff(file, UTF_8, '"');
    } catch (CharacterCodingException reportedWithItsLineLater) {
      return Optional.empty();
    }
    List<Long> starts =
        LongStream.iterate(0, at -> at < length, at -> at + partBytes).boxed().toList();
    List<CsvSurvey> parts =
        Tasks.collect(
            Tasks.spread(source.spark(), starts),
            start -> CsvSurvey.ofPart(file, layout, start, start + partBytes, options),
            CsvSurvey.class);
    CsvSurvey all = parts.get(0);
    parts.stream().skip(1).forEach(all::addAll);
    return all.conclusive ? Optional.of(all) : Optional.empty();
  }
}
