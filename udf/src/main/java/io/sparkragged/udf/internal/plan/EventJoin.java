package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.internal.aggregate.EventRange;
import io.sparkragged.kernels.internal.aggregate.KeyScatter;
import io.sparkragged.udf.internal.exec.sweep.SweepTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/**
 * Gives each row lists of its key's events. It has this form while Spark optimizes, so that the
 * columns of the rows that nothing reads are pruned, and then becomes
 *
 * <pre>
 * Sweep            sorts each partition's events and rows by key and time
 * (a shuffle)
 * Union
 *   MapBatches     blocks of events, by the hash of their keys
 *   MapBatches     blocks of rows
 * </pre>
 *
 * <p>It reads its children by position, since both may come from one table and share columns. The
 * rows end with their keys and their time. The events have the keys, the time, any further order,
 * and a value for each list.
 */
public final class EventJoin extends JavaNode {
  private static final int SHUFFLE_SEED = 42;

  private final Matching matching;
  private final scala.collection.immutable.List<Attribute> lists;
  private final LogicalPlan rows;
  private final LogicalPlan events;

  /** Which events a row gets. The keys and the times of both must have equal types. */
  public record Matching(EventRange range, int keyCount, boolean matchesNullKeys) {}

  public EventJoin(
      Matching matching,
      scala.collection.Seq<Attribute> lists,
      LogicalPlan rows,
      LogicalPlan events) {
    super(rows, events);
    this.matching = matching;
    this.lists = lists.toList();
    this.rows = rows;
    this.events = events;
  }

  /**
   * Puts a projection on top, since a self-join gets new column ids only from Spark's own nodes.
   */
  public static LogicalPlan of(
      Matching matching, List<String> listNames, LogicalPlan rows, LogicalPlan events) {
    List<Attribute> parts = Scala.list(events.output());
    List<Attribute> lists = new ArrayList<>();
    List<NamedExpression> named = new ArrayList<>();
    for (String name : listNames) {
      DataType element = parts.get(parts.size() - listNames.size() + lists.size()).dataType();
      Attribute list = newColumn("_" + name, DataTypes.createArrayType(element));
      lists.add(list);
      named.add(Expressions.alias(list, name));
    }
    EventJoin join = new EventJoin(matching, Scala.seq(lists), rows, events);
    named.addAll(0, join.carried());
    return Expressions.select(named, join);
  }

  /** Replaces each of these in a plan by the operators that run. */
  static LogicalPlan lower(LogicalPlan plan) {
    LogicalPlan operator = plan.mapChildren(EventJoin::lower);
    return operator instanceof EventJoin join ? join.lowered() : operator;
  }

  private LogicalPlan lowered() {
    int keyCount = matching.keyCount();
    List<Attribute> rowParts = new ArrayList<>(keysAndTime());
    rowParts.addAll(carried());
    Parts ofRows = new Parts(rows, rowParts);
    Parts ofEvents = new Parts(events, Scala.list(events.output()));
    List<Integer> labels = labelsOfPartitions(conf().numShufflePartitions());
    // An event with a NULL time is in no list. Nor is one with a NULL key, unless that matches.
    boolean nullsMatch = matching.matchesNullKeys();
    KeyScatter eventBlocks =
        new KeyScatter(
            ofEvents.at(0, keyCount),
            ofEvents.at(nullsMatch ? keyCount : 0, keyCount + 1),
            List.of(),
            labels);
    KeyScatter rowBlocks =
        new KeyScatter(
            ofRows.at(0, keyCount), List.of(), ofRows.at(0, nullsMatch ? 0 : keyCount + 1), labels);
    LogicalPlan blocks =
        new Union(
            Scala.seq(
                List.of(scatter(eventBlocks, ofEvents, true), scatter(rowBlocks, ofRows, false))),
            false,
            false);
    SweepTask.Shape shape =
        new SweepTask.Shape(
            matching.range(), keyCount, lists.size(), ofEvents.side(), ofRows.side());
    return new Sweep(shape, output(), blocks);
  }

  private static LogicalPlan scatter(KeyScatter kernel, Parts parts, boolean isEvents) {
    List<Attribute> block =
        List.of(
            newColumn("label", DataTypes.IntegerType), newColumn("block", DataTypes.BinaryType));
    return Expressions.append(
        new MapBatches(kernel, Scala.seq(block), parts.plan()),
        List.of(Expressions.alias(new Literal(isEvents, DataTypes.BooleanType), "is_events")));
  }

  /**
   * Returns for each partition a number that Spark's shuffle sends there. Should the shuffle have
   * another number of partitions, the work is less even, but a key's blocks still meet.
   */
  private static List<Integer> labelsOfPartitions(int count) {
    Map<Integer, Integer> labels = new TreeMap<>();
    for (int label = 0; labels.size() < count; label++) {
      labels.putIfAbsent(Math.floorMod(Murmur3_x86_32.hashInt(label, SHUFFLE_SEED), count), label);
    }
    return List.copyOf(labels.values());
  }

  private static Attribute newColumn(String name, DataType type) {
    return Expressions.alias(new Literal(null, type), name).toAttribute().withNullability(false);
  }

  private List<Attribute> carried() {
    List<Attribute> columns = Scala.list(rows.output());
    return columns.subList(0, columns.size() - matching.keyCount() - 1);
  }

  private List<Attribute> keysAndTime() {
    List<Attribute> columns = Scala.list(rows.output());
    return columns.subList(columns.size() - matching.keyCount() - 1, columns.size());
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return Scala.seq(Stream.concat(carried().stream(), Scala.list(lists).stream()).toList());
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(Scala.<Expression>seq(Scala.list(lists)));
  }

  @Override
  public AttributeSet references() {
    return AttributeSet.apply(Scala.<Expression>seq(keysAndTime())).$plus$plus(events.outputSet());
  }

  @Override
  List<Object> fields() {
    return List.of(matching, lists, rows, events);
  }

  @Override
  LogicalPlan withChildren(List<LogicalPlan> newChildren) {
    return new EventJoin(matching, lists, newChildren.get(0), newChildren.get(1));
  }

  /** Some columns of a plan, of which those that only rename another are left out. */
  private static final class Parts {
    private final LogicalPlan source;
    private final List<NamedExpression> columns = new ArrayList<>();
    private final List<Integer> positions = new ArrayList<>();

    Parts(LogicalPlan plan, List<Attribute> parts) {
      Map<ExprId, NamedExpression> fields = new HashMap<>();
      if (plan instanceof Project project) {
        Scala.list(project.projectList()).forEach(field -> fields.put(field.exprId(), field));
      }
      source = plan instanceof Project project ? project.child() : plan;
      List<ExprId> ids = new ArrayList<>();
      for (Attribute part : parts) {
        NamedExpression field = fields.getOrDefault(part.exprId(), part);
        if (field instanceof Alias alias && alias.child() instanceof Attribute renamed) {
          field = renamed;
        }
        if (!ids.contains(field.exprId())) {
          ids.add(field.exprId());
          columns.add(field);
        }
        positions.add(ids.indexOf(field.exprId()));
      }
    }

    List<Integer> at(int from, int to) {
      return List.copyOf(positions.subList(from, to));
    }

    LogicalPlan plan() {
      return Expressions.select(columns, source);
    }

    SweepTask.Side side() {
      return new SweepTask.Side(
          columns.stream().map(column -> ((Expression) column).dataType()).toList(), positions);
    }
  }
}
