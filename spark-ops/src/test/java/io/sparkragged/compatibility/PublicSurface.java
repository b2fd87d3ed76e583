package io.sparkragged.compatibility;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.internal.function.FunctionCatalog;
import io.sparkragged.internal.job.Main;
import io.sparkragged.udf.ArrowBatch;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.NavigableSet;
import java.util.ServiceLoader;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.sources.DataSourceRegister;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * All that a user's program can depend on, one fact a line. A compatible change, such as a new
 * optional parameter, only adds lines.
 */
final class PublicSurface {
  private static final List<Class<?>> ONLY_OURS_TO_IMPLEMENT = List.of(ArrowBatch.class);

  private final NavigableSet<String> lines = new TreeSet<>();

  private PublicSurface() {}

  static NavigableSet<String> lines() throws ReflectiveOperationException {
    PublicSurface surface = new PublicSurface();
    surface.addJava();
    FunctionCatalog.all().forEach(surface::addFunction);
    surface.addSettings();
    CommandSpec.forAnnotatedObject(Main.class).subcommands().values().stream()
        .map(picocli.CommandLine::getCommandSpec)
        .forEach(surface::addCommand);
    ServiceLoader.load(DataSourceRegister.class).stream()
        .filter(source -> source.type().getName().startsWith("io.sparkragged"))
        .forEach(source -> surface.lines.add("source " + source.get().shortName()));
    return surface.lines;
  }

  private void addJava() {
    new ClassFileImporter()
            .withImportOption(
                place -> !place.contains("/test-classes/") && !place.contains("-tests.jar"))
            .importPackages("io.sparkragged")
            .stream()
            .filter(type -> !type.getPackageName().contains(".internal"))
            .map(JavaClass::reflect)
            .filter(PublicSurface::isVisible)
            .forEach(this::addClass);
  }

  private static boolean isVisible(Class<?> type) {
    return type == null
        || (Modifier.isPublic(type.getModifiers()) && isVisible(type.getEnclosingClass()));
  }

  private void addClass(Class<?> type) {
    String prefix = "java " + type.getName() + ": ";
    int shown = Modifier.INTERFACE | Modifier.ABSTRACT;
    lines.add((prefix + "type " + Modifier.toString(type.getModifiers() & shown)).strip());
    Stream.concat(ClassUtils.getAllSuperclasses(type).stream(), Stream.of(type.getInterfaces()))
        .filter(parent -> parent != Object.class && isVisible(parent))
        .forEach(parent -> lines.add(prefix + "is " + name(parent)));
    for (Field field : type.getDeclaredFields()) {
      if (Modifier.isPublic(field.getModifiers())) {
        lines.add(prefix + field.getName() + " " + name(field.getGenericType()));
      }
    }
    for (Constructor<?> constructor : type.getConstructors()) {
      lines.add(prefix + "new" + names(constructor.getGenericParameterTypes()));
    }
    for (Method method : type.getDeclaredMethods()) {
      if (Modifier.isPublic(method.getModifiers()) && !method.isSynthetic()) {
        lines.add(prefix + signature(method));
      }
    }
    // A further abstract method would break the classes that implement this one.
    List<String> toImplement =
        Stream.of(type.getDeclaredMethods())
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .map(Method::getName)
            .sorted()
            .toList();
    if (!toImplement.isEmpty() && !ONLY_OURS_TO_IMPLEMENT.contains(type)) {
      lines.add(prefix + "leaves abstract " + toImplement);
    }
  }

  private static String signature(Method method) {
    return method.getName()
        + names(method.getGenericParameterTypes())
        + " "
        + name(method.getGenericReturnType())
        + (Modifier.isStatic(method.getModifiers()) ? " static" : "")
        + (method.isVarArgs() ? " varargs" : "")
        + (method.getExceptionTypes().length > 0
            ? " throws " + names(method.getExceptionTypes())
            : "");
  }

  private static String names(Type[] types) {
    return Stream.of(types).map(PublicSurface::name).collect(Collectors.joining(", ", "(", ")"));
  }

  private static String name(Type type) {
    String name = type.getTypeName();
    return name.contains(".internal.") ? name : name.replaceAll("\\b[a-z]\\w*\\.(?!\\.)", "");
  }

  private void addFunction(UnboundFunction function) {
    String prefix = "sql " + function.name() + ": ";
    List<Parameter> parameters = function.parameters();
    lines.add(prefix + "called as " + function.sqlNames());
    lines.add(
        prefix + "requires " + parameters.stream().filter(each -> !each.isOptional()).count());
    for (int position = 0; position < parameters.size(); position++) {
      Parameter parameter = parameters.get(position);
      String fallback = parameter.defaultValue() == null ? "" : " = " + parameter.defaultValue();
      for (String name : parameter.names()) {
        lines.add(prefix + position + " " + name + " " + parameter.kind() + fallback);
      }
    }
  }

  private void addSettings() throws IllegalAccessException {
    for (Field field : Settings.class.getFields()) {
      lines.add("setting " + field.get(null));
    }
  }

  private void addCommand(CommandSpec command) {
    String prefix = "job " + command.name() + ": ";
    lines.add(
        prefix
            + "requires "
            + command.options().stream()
                .filter(OptionSpec::required)
                .map(OptionSpec::longestName)
                .sorted()
                .toList());
    for (OptionSpec option : command.options()) {
      String values = option.arity().max() == 0 ? "" : " " + option.type().getSimpleName();
      Stream.of(option.names()).forEach(name -> lines.add(prefix + name + values));
    }
  }
}
