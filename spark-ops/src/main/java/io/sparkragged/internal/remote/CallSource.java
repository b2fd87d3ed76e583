package io.sparkragged.internal.remote;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkragged.bridge.internal.NamedFrames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Takes {@link Calls} from a Spark Connect client, as the options of a data source whose rows are
 * the reply. Unlike a plugin, a source needs no setting on the server, and is the same on every
 * Spark.
 *
 * <p>The option {@code request} is the call. {@code objects} lists what it refers to: a {@code
 * view}, an earlier {@code result}, or a further {@code option} that holds a text. {@code result}
 * names its own result. {@code drop} and {@code release} list the results that the client is done
 * with.
 */
public final class CallSource implements RelationProvider {
  /** Spark warns of a task that carries a megabyte. */
  private static final int PIECE = 900_000;

  @Override
  public BaseRelation createRelation(
      SQLContext context, scala.collection.immutable.Map<String, String> options) {
    return new Reply(context, options::apply);
  }

  private static final class Reply extends BaseRelation implements TableScan {
    private final SQLContext context;
    private final Function<String, String> options;
    private @Nullable String json;

    Reply(SQLContext context, Function<String, String> options) {
      this.context = context;
      this.options = options;
    }

    @Override
    public SQLContext sqlContext() {
      return context;
    }

    @Override
    public StructType schema() {
      return new StructType().add("piece", DataTypes.StringType);
    }

    /** The call waits until here, since Spark also makes a relation only to see its schema. */
    @Override
    public synchronized RDD<Row> buildScan() {
      if (json == null) {
        json = Uncheck.get(this::call);
      }
      List<String> pieces = new ArrayList<>();
      for (int start = 0; start < json.length(); start += PIECE) {
        pieces.add(json.substring(start, Math.min(json.length(), start + PIECE)));
      }
      return JavaSparkContext.fromSparkContext(context.sparkContext())
          .parallelize(pieces, pieces.size())
          .map(piece -> RowFactory.create(piece))
          .rdd();
    }

    private String call() throws IOException {
      SparkSession spark = context.sparkSession();
      Handles handles = Handles.of(spark);
      list("drop").forEach(name -> handles.drop(name.asText()));
      list("release").forEach(name -> handles.release(name.asText()));
      List<Object> objects = new ArrayList<>();
      for (JsonNode object : list("objects")) {
        if (object.has("view")) {
          objects.add(NamedFrames.takeView(spark, object.get("view").asText()));
        } else if (object.has("option")) {
          objects.add(options.apply(object.get("option").asText()));
        } else {
          objects.add(handles.get(object.get("result").asText()));
        }
      }
      Calls.Reply reply = Calls.call(spark, options.apply("request"), objects);
      Object result = reply.object();
      if (result != null) {
        handles.put(options.apply("result"), result);
      }
      return reply.json();
    }

    private JsonNode list(String option) throws IOException {
      return Calls.JSON.readTree(options.apply(option));
    }
  }
}
