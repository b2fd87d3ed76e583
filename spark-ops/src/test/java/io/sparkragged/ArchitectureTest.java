package io.sparkragged;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.sparkragged.kernels.BatchTooLargeException;
import io.sparkragged.kernels.KernelContext;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.aggregate.GroupedAccumulator;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the modules and their packages to the arrows of docs/architecture.md. */
class ArchitectureTest {
  private static final String KERNELS = "io.sparkragged.kernels..";
  private static final String BRIDGE = "io.sparkragged.bridge..";
  private static final String UDF = "io.sparkragged.udf..";
  private static final String FORMATS = "io.sparkragged.formats..";
  private static final String ML = "io.sparkragged.ml..";
  private static final String TEST_KIT = "io.sparkragged.testkit..";
  private static final String[] SPARK_OPS = {
    "io.sparkragged", "io.sparkragged.cli", "io.sparkragged.internal..", ML
  };

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/test-classes/"))
          .importPackages("io.sparkragged");

  @Test
  void kernelsNeedOnlyArrow() {
    noClasses()
        .that()
        .resideInAPackage(KERNELS)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("org.apache.spark..", "scala..", "io.sparkragged..")
                .and(not(resideInAPackage(KERNELS))))
        .check(PRODUCT);
  }

  @Test
  void theEngineAndTheFormatsKnowNoFunction() {
    DescribedPredicate<JavaClass> kernels = describe("are kernels", ArchitectureTest::isKernel);
    assertThat(PRODUCT.that(kernels))
        .extracting(JavaClass::getSimpleName)
        .contains("LengthsTile", "SegmentAccumulator");
    noClasses()
        .that()
        .resideInAnyPackage(BRIDGE, UDF, FORMATS)
        .should()
        .dependOnClassesThat(kernels)
        .orShould()
        .dependOnClassesThat()
        .resideInAnyPackage(SPARK_OPS)
        .check(PRODUCT);
  }

  @Test
  void theEngineAndTheFormatsMeetOnlyInTheBridge() {
    forbid(UDF, FORMATS);
    forbid(FORMATS, UDF);
    forbid(BRIDGE, UDF, FORMATS);
  }

  @Test
  void theEnginesLayersLookOnlyDown() {
    List<String> layers =
        Stream.of("function", "exec", "plan", "install")
            .map(layer -> "io.sparkragged.udf.internal." + layer + "..")
            .toList();
    for (int i = 0; i + 1 < layers.size(); i++) {
      forbid(layers.get(i), layers.subList(i + 1, layers.size()).toArray(String[]::new));
    }
  }

  /** The kernels' exceptions and {@code Reduction} are public, but lie below all else. */
  @Test
  void noPackagesFormACycle() {
    slices()
        .matching("io.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            resideInAPackage("io.sparkragged.kernels.internal.."),
            belongToAnyOf(RaggedException.class, BatchTooLargeException.class, Reduction.class))
        .check(PRODUCT);
  }

  @Test
  void sparkOpsUsesNoSparkInternals() {
    noClasses()
        .that()
        .resideInAnyPackage(SPARK_OPS)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark.sql.catalyst..", "org.apache.spark.sql.execution..")
        .check(PRODUCT);
  }

  @Test
  void onlyThePipelineStagesNeedMllib() {
    noClasses()
        .that()
        .resideOutsideOfPackage(ML)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(ML, "org.apache.spark.ml..", "org.apache.spark.mllib..")
        .check(PRODUCT);
  }

  @Test
  void theTestKitNeedsNoOtherModule() {
    noClasses()
        .that()
        .resideInAPackage(TEST_KIT)
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.sparkragged..").and(not(resideInAPackage(TEST_KIT))))
        .check(PRODUCT);
  }

  @Test
  void theUdfApiShowsNoInternalType() {
    List<JavaCodeUnit> offered =
        PRODUCT.that(resideInAPackage("io.sparkragged.udf")).stream()
            .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getCodeUnits().stream())
            .filter(unit -> unit.getModifiers().contains(JavaModifier.PUBLIC))
            .toList();
    assertThat(offered)
        .isNotEmpty()
        .flatExtracting(JavaCodeUnit::getAllInvolvedRawTypes)
        .noneMatch(resideInAnyPackage("..internal..", "..catalyst..", "scala.."));
  }

  @Test
  void thereIsNoScalaSource() throws IOException {
    Path repository = Path.of("").toAbsolutePath().getParent();
    assertThat(repository.resolve("mvnw")).exists();
    List<Path> scalaSources = new ArrayList<>();
    Files.walkFileTree(
        repository,
        new SimpleFileVisitor<>() {
          /** Build output and downloaded tools may hold Spark's own examples. */
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return folder.endsWith("target")
                    || folder.endsWith(".git")
                    || folder.endsWith(".ci/tools")
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (file.toString().endsWith(".scala")) {
              scalaSources.add(file);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    assertThat(scalaSources).isEmpty();
  }

  private static void forbid(String user, String... used) {
    noClasses()
        .that()
        .resideInAPackage(user)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(used)
        .check(PRODUCT);
  }

  /** A kernel has a public entry that takes a context, or is an aggregate's accumulator. */
  private static boolean isKernel(JavaClass type) {
    boolean takesContext =
        type.getPackageName().equals(KernelContext.class.getPackageName())
            && type.getMethods().stream()
                .flatMap(method -> method.getRawParameterTypes().stream())
                .anyMatch(parameter -> parameter.isEquivalentTo(KernelContext.class));
    boolean accumulates = !type.isInterface() && type.isAssignableTo(GroupedAccumulator.class);
    return resideInAPackage(KERNELS).test(type) && (takesContext || accumulates);
  }
}
