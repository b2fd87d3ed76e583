package io.sparkragged.formats.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sparkragged.bridge.internal.shim.Scala;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.util.SerializableConfiguration;
import scala.Function1;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/** Tells data from the other files in a folder of Hugging Face or TensorFlow Datasets. */
public final class DatasetFiles {
  private static final String INFO = "dataset_info.json";
  private static final String STATE = "state.json";
  private static final String DICTIONARY = "dataset_dict.json";
  private static final String CACHE = "cache-";

  private static final Pattern NEVER_DATA =
      Pattern.compile("((?i:readme)|LICEN[CS]E)(\\.(md|txt|rst))?|dataset_(infos?|dict)\\.json");

  /** Without {@link #INFO} beside them, these could be anyone's data. */
  private static final Pattern BESIDE_INFO =
      Pattern.compile(
          "(state|features|metadata)\\.json|.*\\.(labels\\.txt|image\\.json|subwords|tokens|lock)");

  /** What map() leaves, and the shards that an earlier save may have left. */
  private static final Pattern DATA_IF_LISTED =
      Pattern.compile("(cache-.*|data-\\d+-of-\\d+)\\.arrow");

  private static final Pattern SPLIT =
      Pattern.compile("(?<![^-_.])(train|test|validation|valid|val|dev|eval)(?![^-_.])");

  private final Configuration hadoop;
  private final String lastName;
  private final String filter;
  private final boolean recursive;
  private final Map<Path, Set<String>> listed = new HashMap<>();

  /** Takes the options of a read, with its {@code path}. */
  public DatasetFiles(Configuration hadoop, scala.collection.immutable.Map<String, String> given) {
    Options options = new Options("", given);
    this.hadoop = hadoop;
    lastName = FilenameUtils.getName(StringUtils.stripEnd(options.get("path", ""), "/"));
    filter = options.get("pathGlobFilter", "");
    recursive = Boolean.parseBoolean(options.get("recursiveFileLookup", ""));
  }

  /** Makes a reader give no rows for a file that is not data. */
  public static Function1<PartitionedFile, Iterator<InternalRow>> around(
      Function1<PartitionedFile, Iterator<InternalRow>> reader,
      Broadcast<SerializableConfiguration> hadoop,
      scala.collection.immutable.Map<String, String> options) {
    return new DataReader(reader, hadoop, options);
  }

  /** The files to infer a schema from. Spark does not tell inference what the user has named. */
  public static List<FileStatus> among(
      SparkSession spark,
      scala.collection.immutable.Map<String, String> options,
      List<FileStatus> files) {
    DatasetFiles dataset =
        new DatasetFiles(spark.sessionState().newHadoopConfWithOptions(options), options);
    List<FileStatus> data = new ArrayList<>(files);
    data.removeIf(file -> !dataset.isData(file.getPath()));
    if (data.isEmpty()) {
      for (FileStatus file : files) {
        if (file.getPath().getName().equals(DICTIONARY)) {
          throw dataset.splitFolders(file.getPath());
        } else if (DATA_IF_LISTED.matcher(file.getPath().getName()).matches()) {
          data.add(file);
        }
      }
    }
    return data;
  }

  /** Whether a file holds rows. One that the user has asked for by name does. */
  public boolean isData(Path file) {
    String name = file.getName();
    if (Stream.of(lastName, filter)
        .anyMatch(
            asked -> asked.equals(name) || (asked.startsWith(CACHE) && name.startsWith(CACHE)))) {
      return true;
    }
    Path folder = file.getParent();
    if (name.equals(DICTIONARY) && isAskedFor(folder)) {
      throw splitFolders(file);
    } else if (DATA_IF_LISTED.matcher(name).matches() && has(folder, INFO)) {
      Set<String> shards = listed.computeIfAbsent(folder, this::shards);
      return shards.isEmpty() ? !name.startsWith(CACHE) : shards.contains(name);
    }
    return !describesData(name) && !(BESIDE_INFO.matcher(name).matches() && has(folder, INFO));
  }

  /** Whether a name is that of a file which describes the data beside it or below it. */
  public static boolean describesData(String name) {
    return NEVER_DATA.matcher(name).matches();
  }

  /** Says so if a folder's files are named for several splits, and the user has not chosen. */
  public Optional<String> mixedSplits(List<Path> data) {
    NavigableSet<String> splits = new TreeSet<>();
    for (Path file : data) {
      SPLIT
          .matcher(file.getName())
          .results()
          .map(MatchResult::group)
          .reduce((earlier, later) -> later)
          .ifPresent(splits::add);
    }
    if (splits.size() < 2 || !isAskedFor(data.get(0).getParent())) {
      return Optional.empty();
    }
    return Optional.of(
        "%1$s has files of the splits %2$s; pick one with a glob such as %1$s/*%3$s*, or all with %1$s/*"
            .formatted(
                CurrentFile.display(data.get(0).getParent().toUri()),
                String.join(" and ", splits),
                splits.contains("train") ? "train" : splits.first()));
  }

  /** Whether the user has named just this folder, and has not said which of its files to read. */
  private boolean isAskedFor(Path folder) {
    return !recursive
        && filter.isEmpty()
        && (lastName.equals(".") || folder.getName().equals(lastName.replace("\\", "")));
  }

  /** A scan meets the files one by one, so those that it skips stand for their folder. */
  private void checkSkipped(Path file) {
    Path folder = file.getParent();
    if (lastName.isEmpty() && filter.isEmpty() && file.getName().startsWith(CACHE)) {
      throw new Refusal(
          "%s is a result of map() beside the data; set pathGlobFilter to data-* or to cache-*"
              .formatted(CurrentFile.display(file.toUri())));
    } else if (describesData(file.getName()) && isAskedFor(folder)) {
      FileStatus[] beside = Uncheck.get(() -> folder.getFileSystem(hadoop).listStatus(folder));
      List<Path> data =
          Arrays.stream(beside)
              .filter(FileStatus::isFile)
              .map(FileStatus::getPath)
              .filter(this::isData)
              .toList();
      Optional<String> mix = mixedSplits(data);
      if (mix.isPresent()) {
        throw new Refusal(mix.get());
      }
    }
  }

  private Refusal splitFolders(Path dictionary) {
    return new Refusal(
        "%1$s is a DatasetDict with the splits %2$s; give the folder of one, or %1$s/* for all"
            .formatted(
                CurrentFile.display(dictionary.getParent().toUri()),
                json(dictionary).path("splits")));
  }

  private Set<String> shards(Path folder) {
    return has(folder, STATE)
        ? Set.copyOf(json(new Path(folder, STATE)).path("_data_files").findValuesAsText("filename"))
        : Set.of();
  }

  private boolean has(Path folder, String name) {
    return Uncheck.get(() -> folder.getFileSystem(hadoop).exists(new Path(folder, name)));
  }

  private JsonNode json(Path file) {
    try (InputStream bytes = file.getFileSystem(hadoop).open(file)) {
      return new ObjectMapper().readTree(bytes);
    } catch (JsonProcessingException malformed) {
      throw new Refusal(
          "%s should list the data beside it, but is not valid JSON"
              .formatted(CurrentFile.display(file.toUri())));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static final class Refusal extends FileException {
    private static final long serialVersionUID = 1L;

    Refusal(String message) {
      super(message, false);
    }
  }

  private static final class DataReader
      extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Function1<PartitionedFile, Iterator<InternalRow>> reader;
    private final Broadcast<SerializableConfiguration> hadoop;
    private final HashMap<String, String> options = new HashMap<>();

    DataReader(
        Function1<PartitionedFile, Iterator<InternalRow>> reader,
        Broadcast<SerializableConfiguration> hadoop,
        scala.collection.immutable.Map<String, String> given) {
      this.reader = reader;
      this.hadoop = hadoop;
      for (scala.Tuple2<String, String> option : Scala.list(given)) {
        options.put(option._1(), option._2());
      }
    }

    @Override
    public Iterator<InternalRow> apply(PartitionedFile file) {
      DatasetFiles dataset = new DatasetFiles(hadoop.value().value(), Scala.map(options));
      if (dataset.isData(file.toPath())) {
        return reader.apply(file);
      }
      dataset.checkSkipped(file.toPath());
      return Scala.<InternalRow>seq(List.of()).iterator();
    }
  }
}
