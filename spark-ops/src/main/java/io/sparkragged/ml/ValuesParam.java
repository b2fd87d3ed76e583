package io.sparkragged.ml;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.List;
import org.apache.spark.ml.param.Param;

/** A list of strings or of integers, which Spark has no parameter for. */
final class ValuesParam extends Param<List<?>> {
  private static final long serialVersionUID = 1L;
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_LONG_FOR_INTS).build();

  ValuesParam(String parent, String name, String doc) {
    super(parent, name, doc);
  }

  @Override
  public String jsonEncode(List<?> values) {
    return JSON.valueToTree(values).toString();
  }

  @Override
  public List<?> jsonDecode(String json) {
    try {
      return List.of(JSON.readValue(json, Object[].class));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(name() + " must be a list, not " + json, e);
    }
  }
}
