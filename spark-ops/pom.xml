<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.sparkragged</groupId>
    <artifactId>spark-ragged-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>spark-ragged-${spark.line}_${scala.binary.version}</artifactId>
  <name>spark-ragged: spark-ops</name>
  <description>The ragged functions and jobs for Spark.</description>

  <properties>
    <!-- These tests plan thousands of tiny queries, on which the optimizing compiler never pays off. -->
    <test.jvm.flags>-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.sparkragged</groupId>
      <artifactId>spark-ragged-udf-${spark.line}_${scala.binary.version}</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.sparkragged</groupId>
      <artifactId>spark-ragged-formats-${spark.line}_${scala.binary.version}</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.binary.version}</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sparkragged</groupId>
      <artifactId>spark-ragged-test-kit-${spark.line}_${scala.binary.version}</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <!-- Python imports from the root of a jar, which makes the bundle a PySpark py-file. -->
        <directory>src/main/python</directory>
        <includes>
          <include>spark_ragged/**/*.py</include>
          <include>spark_ragged/py.typed</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- The kernels' slow references. A test jar would be missing when tests are skipped. -->
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <compileSourceRoot>${project.basedir}/src/test/java</compileSourceRoot>
                <compileSourceRoot>${project.basedir}/../arrow-kernels/src/test/java</compileSourceRoot>
              </compileSourceRoots>
              <testExcludes>
                <testExclude>io/sparkragged/kernels/*.java</testExclude>
                <testExclude>io/sparkragged/kernels/internal/**</testExclude>
              </testExcludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <id>bundle</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <!-- The bundles of all Spark lines lie side by side. -->
              <outputDirectory>${project.basedir}/target</outputDirectory>
              <shadedArtifactAttached>true</shadedArtifactAttached>
              <shadedClassifierName>bundle</shadedClassifierName>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <relocations>
                <relocation>
                  <pattern>picocli</pattern>
                  <shadedPattern>io.sparkragged.internal.shaded.picocli</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>net.openhft.hashing</pattern>
                  <shadedPattern>io.sparkragged.internal.shaded.hashing</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/versions/*/module-info.class</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>io.sparkragged:spark-ragged-arrow-kernels*</artifact>
                  <excludes>
                    <exclude>META-INF/LICENSE</exclude>
                    <exclude>META-INF/NOTICE</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>io.sparkragged:spark-ragged-udf*</artifact>
                  <excludes>
                    <exclude>META-INF/LICENSE</exclude>
                    <exclude>META-INF/NOTICE</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>io.sparkragged:spark-ragged-formats*</artifact>
                  <excludes>
                    <exclude>META-INF/LICENSE</exclude>
                    <exclude>META-INF/NOTICE</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>io.sparkragged.internal.job.Main</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Lists Spark's jars for bin/spark-ragged, which needs this to run after the shading. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>spark-class-path</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>compile</includeScope>
              <excludeGroupIds>io.sparkragged,info.picocli,net.openhft</excludeGroupIds>
              <outputFile>${project.basedir}/target/spark-${spark.line}.classpath</outputFile>
              <regenerateFile>true</regenerateFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
