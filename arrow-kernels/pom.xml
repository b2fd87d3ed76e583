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

  <artifactId>spark-ragged-arrow-kernels</artifactId>
  <name>spark-ragged: arrow-kernels</name>
  <description>Ragged tensor kernels on Arrow vectors, without Spark.</description>

  <properties>
    <!-- With a release set, javac warns of sun.misc.Unsafe in a way that nothing can suppress. -->
    <maven.compiler.release/>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <!-- Javadoc gives that warning too. Its errors, such as a broken link, still fail. -->
    <maven.javadoc.failOnWarnings>false</maven.javadoc.failOnWarnings>
    <!-- The tests of the other modules run without it, on the plain loops. -->
    <test.jvm.flags>--add-modules=jdk.incubator.vector</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-vector</artifactId>
      <version>${arrow.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <!-- FarmHash, read straight from Arrow's memory. -->
      <groupId>net.openhft</groupId>
      <artifactId>zero-allocation-hashing</artifactId>
      <version>0.16</version>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-memory-netty</artifactId>
      <version>${arrow.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- The newer API does not pass the next option on. -->
          <forceLegacyJavacApi>true</forceLegacyJavacApi>
          <compilerArgs combine.children="append">
            <arg>-XDignore.symbol.file</arg>
          </compilerArgs>
        </configuration>
        <executions>
          <execution>
            <!-- Apart from the rest, since javac always warns of an incubating module. -->
            <id>vector-api</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>
                <compileSourceRoot>${project.basedir}/src/vector/java</compileSourceRoot>
              </compileSourceRoots>
              <compilerArgs combine.self="override">
                <arg>--add-modules=jdk.incubator.vector</arg>
              </compilerArgs>
              <failOnWarning>false</failOnWarning>
              <showWarnings>false</showWarnings>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <!-- For the sources jar, and so only after compiling. -->
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>build-helper-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>prepare-package</phase>
                <goals>
                  <goal>add-source</goal>
                </goals>
                <configuration>
                  <sources>
                    <source>src/vector/java</source>
                  </sources>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
