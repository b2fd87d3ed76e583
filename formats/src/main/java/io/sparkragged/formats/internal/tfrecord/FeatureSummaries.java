package io.sparkragged.formats.internal.tfrecord;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Summarizes the features of many records, and infers the narrowest schema that holds them. */
final class FeatureSummaries implements Serializable {
  private static final long serialVersionUID = 1L;

  private final TreeMap<String, FeatureSummary> features = new TreeMap<>();

  /** Adds every record. The records before a failure stay in the summary. */
  void addAll(RecordReader records, String file) {
    RecordReader.Action addRecord = adder(file);
    while (records.next(addRecord)) {}
  }

  /** Adds the valid records. Each is parsed once as a trial, so that a bad one adds nothing. */
  void addValid(RecordReader records, String file) {
    RecordReader.Action trial = new FeatureSummaries().adder(file);
    RecordReader.Action add = adder(file);
    RecordReader.Action tryThenAdd =
        record -> {
          trial.accept(record);
          add.accept(record);
        };
    while (records.next(tryThenAdd, (failure, record) -> {})) {}
  }

  private RecordReader.Action adder(String file) {
    FeatureValues values = new FeatureValues();
    Map<ByteBuffer, FeatureSummary> known = new HashMap<>();
    Map<ByteBuffer, Message> entries = new HashMap<>();
    return record -> {
      for (Section section : Section.values()) {
        entries.clear();
        for (Message entry : section.entries(record)) {
          entries.put(Section.name(entry), entry);
        }
        for (Map.Entry<ByteBuffer, Message> entry : entries.entrySet()) {
          summary(entry.getKey(), known).add(section, entry.getValue(), values, file);
        }
      }
    };
  }

  void merge(FeatureSummaries other) {
    other.features.forEach((name, seen) -> features.merge(name, seen, FeatureSummary::merge));
  }

  /** The columns in order of name, since the features of a record have no order. */
  StructType schema(boolean inferScalars) {
    List<StructField> fields = new ArrayList<>();
    features.forEach(
        (name, seen) ->
            fields.add(DataTypes.createStructField(name, seen.type(name, inferScalars), true)));
    return new StructType(fields.toArray(StructField[]::new));
  }

  private FeatureSummary summary(ByteBuffer name, Map<ByteBuffer, FeatureSummary> known) {
    FeatureSummary seen = known.get(name);
    if (seen == null) {
      if (!FeatureValues.isUtf8(name.duplicate())) {
        throw BadRecordException.corrupt("the name of a feature is not UTF-8");
      }
      String text = UTF_8.decode(name.duplicate()).toString();
      seen = features.computeIfAbsent(text, unused -> new FeatureSummary());
      // Copy the name, because the next record overwrites its buffer.
      known.put(UTF_8.encode(text), seen);
    }
    return seen;
  }

  private static final class FeatureSummary implements Serializable {
    private static final long serialVersionUID = 1L;

    private final EnumSet<Section> sections = EnumSet.noneOf(Section.class);

    /** Each kind that had values, and a file that has it, for error messages. */
    private final EnumMap<FeatureKind, String> kinds = new EnumMap<>(FeatureKind.class);

    private final EnumSet<FeatureKind> emptyKinds = EnumSet.noneOf(FeatureKind.class);
    private boolean severalValues;
    private boolean binary;

    void add(Section section, Message entry, FeatureValues values, String file) throws IOException {
      sections.add(section);
      if (section == Section.FEATURES) {
        values.decodeEntry(entry);
        addValues(values, file);
        return;
      }
      for (Message step : Section.steps(entry)) {
        values.decodeStep(step);
        addValues(values, file);
      }
    }

    private void addValues(FeatureValues values, String file) {
      FeatureKind kind = values.kind();
      if (kind == null) {
        return;
      }
      if (values.count() == 0) {
        emptyKinds.add(kind);
        return;
      }
      kinds.putIfAbsent(kind, file);
      severalValues |= values.count() > 1;
      for (int index = 0; kind == FeatureKind.BYTES && !binary && index < values.count(); index++) {
        binary = !values.isText(index);
      }
    }

    FeatureSummary merge(FeatureSummary other) {
      sections.addAll(other.sections);
      other.kinds.forEach(kinds::putIfAbsent);
      emptyKinds.addAll(other.emptyKinds);
      severalValues |= other.severalValues;
      binary |= other.binary;
      return this;
    }

    DataType type(String name, boolean inferScalars) {
      if (sections.size() > 1) {
        throw conflict(name, "is both a feature and a feature list; give a schema to pick one");
      }
      if (kinds.size() > 1) {
        throw conflict(
            name,
            kinds.entrySet().stream()
                .map(kind -> kind.getKey() + " in " + kind.getValue())
                .collect(joining(" but ", "has the kind ", "; give a schema that leaves it out")));
      }
      FeatureKind kind =
          Stream.concat(kinds.keySet().stream(), emptyKinds.stream())
              .findFirst()
              .orElse(FeatureKind.BYTES);
      DataType leaf =
          switch (kind) {
            case INT64 -> DataTypes.LongType;
            case FLOAT -> DataTypes.FloatType;
            case BYTES -> binary ? DataTypes.BinaryType : DataTypes.StringType;
          };
      DataType list = DataTypes.createArrayType(leaf);
      if (sections.contains(Section.FEATURE_LISTS)) {
        return DataTypes.createArrayType(list);
      }
      return inferScalars && !severalValues && emptyKinds.isEmpty() ? leaf : list;
    }

    private static TfRecordException conflict(String name, String reason) {
      return new TfRecordException("'" + name + "' " + reason);
    }
  }
}
