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

/** What records have shown of each feature, and the narrowest schema that holds all of it. */
final class FeatureCensus implements Serializable {
  private static final long serialVersionUID = 1L;

  private final TreeMap<String, Sightings> features = new TreeMap<>();

  /** Takes in every record. What came before a failure stays counted. */
  void addAll(RecordReader records, String file) {
    RecordReader.Action addRecord = adder(file);
    while (records.next(addRecord)) {}
  }

  /** Takes in every record that is sound, and nothing of the others. */
  void addSound(RecordReader records, String file) {
    RecordReader.Action trial = new FeatureCensus().adder(file);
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
    Map<ByteBuffer, Sightings> known = new HashMap<>();
    Map<ByteBuffer, Message> entries = new HashMap<>();
    return record -> {
      for (Section section : Section.values()) {
        entries.clear();
        for (Message entry : section.entries(record)) {
          entries.put(Section.name(entry), entry);
        }
        for (Map.Entry<ByteBuffer, Message> entry : entries.entrySet()) {
          sightings(entry.getKey(), known).add(section, entry.getValue(), values, file);
        }
      }
    };
  }

  void merge(FeatureCensus other) {
    other.features.forEach((name, seen) -> features.merge(name, seen, Sightings::merge));
  }

  /** The columns in order of name, since the features of a record have no order. */
  StructType schema(boolean inferScalars) {
    List<StructField> fields = new ArrayList<>();
    features.forEach(
        (name, seen) ->
            fields.add(DataTypes.createStructField(name, seen.type(name, inferScalars), true)));
    return new StructType(fields.toArray(StructField[]::new));
  }

  private Sightings sightings(ByteBuffer name, Map<ByteBuffer, Sightings> known) {
    Sightings seen = known.get(name);
    if (seen == null) {
      if (!FeatureValues.isUtf8(name.duplicate())) {
        throw BadRecord.corrupt("the name of a feature is not UTF-8");
      }
      String text = UTF_8.decode(name.duplicate()).toString();
      seen = features.computeIfAbsent(text, unused -> new Sightings());
      // The name's own bytes belong to the next record soon.
      known.put(UTF_8.encode(text), seen);
    }
    return seen;
  }

  private static final class Sightings implements Serializable {
    private static final long serialVersionUID = 1L;

    private final EnumSet<Section> sections = EnumSet.noneOf(Section.class);

    /** Each kind that had values, and a file that shows it. */
    private final EnumMap<Kind, String> kinds = new EnumMap<>(Kind.class);

    private final EnumSet<Kind> emptyKinds = EnumSet.noneOf(Kind.class);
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
      Kind kind = values.kind();
      if (kind == null) {
        return;
      }
      if (values.count() == 0) {
        emptyKinds.add(kind);
        return;
      }
      kinds.putIfAbsent(kind, file);
      severalValues |= values.count() > 1;
      for (int index = 0; kind == Kind.BYTES && !binary && index < values.count(); index++) {
        binary = !values.isText(index);
      }
    }

    Sightings merge(Sightings other) {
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
      Kind kind =
          Stream.concat(kinds.keySet().stream(), emptyKinds.stream())
              .findFirst()
              .orElse(Kind.BYTES);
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
