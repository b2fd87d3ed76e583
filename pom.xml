<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd"
         child.project.url.inherit.append.path="false">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.sparkragged</groupId>
  <artifactId>spark-ragged-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>spark-ragged</name>
  <description>Ragged tensor operations and sparse gradient aggregation as native Spark functions.</description>
  <url>${release.url}</url>

  <inceptionYear>2026</inceptionYear>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
      <distribution>repo</distribution>
    </license>
  </licenses>

  <developers>
    <developer>
      <name>${release.developer}</name>
      <email>${release.email}</email>
    </developer>
  </developers>

  <scm child.scm.url.inherit.append.path="false"
       child.scm.connection.inherit.append.path="false"
       child.scm.developerConnection.inherit.append.path="false">
    <url>${release.url}</url>
    <connection>scm:git:${release.url}</connection>
    <developerConnection>scm:git:${release.url}</developerConnection>
  </scm>

  <modules>
    <module>arrow-kernels</module>
    <module>test-kit</module>
    <module>spark-bridge</module>
    <module>udf</module>
    <module>formats</module>
    <module>spark-ops</module>
    <module>benchmarks</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.javadoc.failOnWarnings>true</maven.javadoc.failOnWarnings>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-25T00:00:00Z</project.build.outputTimestamp>

    <spark.line>4.1</spark.line>
    <spark.version>4.1.4</spark.version>
    <mllib.version>${spark.version}</mllib.version>
    <scala.binary.version>2.13</scala.binary.version>
    <!-- Always the Arrow that this Spark ships, since the bundle carries none. -->
    <arrow.version>18.3.0</arrow.version>
    <!-- For tests and bin/spark-ragged. Spark's own, 3.4.2, does not start on JDK 24 or later. -->
    <hadoop.version>3.4.3</hadoop.version>
    <spark-testing-base.version>3.3.1_1.4.0</spark-testing-base.version>

    <!-- What spark-submit passes to the JVM, and Spark and Arrow cannot run without. -->
    <spark.jvm.flags>
      --add-opens=java.base/java.lang=ALL-UNNAMED
      --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
      --add-opens=java.base/java.net=ALL-UNNAMED
      --add-opens=java.base/java.nio=ALL-UNNAMED
      --add-opens=java.base/java.util=ALL-UNNAMED
      --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
      --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
      -Dio.netty.tryReflectionSetAccessible=true
    </spark.jvm.flags>
    <recent.jvm.flags/>
    <linux.jvm.flags/>
    <!-- Spark loads and generates so many classes that a small metaspace would cause full collections. -->
    <test.heap.flags>-Xmx3g -Xmn512m -XX:MetaspaceSize=512m -XX:+UseParallelGC</test.heap.flags>
    <!-- Tests on Spark plan thousands of tiny queries, on which the optimizing compiler never pays off. -->
    <test.jvm.flags>-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m</test.jvm.flags>
    <build.folder>target</build.folder>

    <!-- Only a release is told its address and developer, so other builds install POMs without them. -->
    <owner.elements>remove</owner.elements>
    <javadoc.hidden>*.internal,*.internal.*</javadoc.hidden>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.apache.spark</groupId>
        <artifactId>spark-sql_${scala.binary.version}</artifactId>
        <version>${spark.version}</version>
        <scope>provided</scope>
      </dependency>
      <dependency>
        <groupId>org.apache.hadoop</groupId>
        <artifactId>hadoop-client-api</artifactId>
        <version>${hadoop.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.hadoop</groupId>
        <artifactId>hadoop-client-runtime</artifactId>
        <version>${hadoop.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- Classes compiled for one Spark must never end up in the jar for another. -->
    <directory>${project.basedir}/${build.folder}</directory>

    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
          <configuration>
            <forceCreation>true</forceCreation>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <forkCount>2</forkCount>
            <!-- In this order the long classes come early, and the two JVMs end together. -->
            <runOrder>alphabetical</runOrder>
            <argLine>${test.heap.flags} ${linux.jvm.flags} ${spark.jvm.flags} ${recent.jvm.flags} ${test.jvm.flags}</argLine>
            <environmentVariables>
              <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            </environmentVariables>
            <!-- Compiling and printing plans is most of a tiny query. The integration tests run Spark's defaults. -->
            <systemPropertyVariables>
              <spark.sql.artifact.isolation.enabled>false</spark.sql.artifact.isolation.enabled>
              <spark.sql.codegen.cache.maxEntries>5000</spark.sql.codegen.cache.maxEntries>
              <spark.sql.ui.explainMode>simple</spark.sql.ui.explainMode>
              <!-- Each stage broadcasts its task, by default through a buffer of 4 MB. -->
              <spark.broadcast.blockSize>64k</spark.broadcast.blockSize>
              <spark.broadcast.compress>false</spark.broadcast.compress>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
              </includes>
              <excludes>
                <!-- Generated, and checked against its generator. -->
                <exclude>src/main/java/io/sparkragged/functions.java</exclude>
              </excludes>
              <googleJavaFormat>
                <version>1.28.0</version>
              </googleJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <id>java-only</id>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <requireJavaVersion>
                  <version>[17,)</version>
                </requireJavaVersion>
                <bannedDependencies>
                  <message>Tests run on JUnit 5; ScalaTest must stay off the class path.</message>
                  <excludes>
                    <exclude>org.scalatest</exclude>
                    <exclude>org.scalatestplus</exclude>
                    <exclude>org.scalactic</exclude>
                  </excludes>
                </bannedDependencies>
                <requireFilesDontExist>
                  <message>This project is written in Java; it takes no Scala source.</message>
                  <files>
                    <file>${project.basedir}/src/main/scala</file>
                    <file>${project.basedir}/src/test/scala</file>
                  </files>
                </requireFilesDontExist>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- As resources of each module, the two files go into its sources jar too. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <id>licence</id>
            <goals>
              <goal>add-resource</goal>
            </goals>
            <configuration>
              <resources>
                <resource>
                  <directory>${maven.multiModuleProjectDirectory}</directory>
                  <targetPath>META-INF</targetPath>
                  <includes>
                    <include>LICENSE</include>
                    <include>NOTICE</include>
                  </includes>
                </resource>
              </resources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- The published POMs name no parent, so this one stays here. -->
        <artifactId>maven-deploy-plugin</artifactId>
        <inherited>false</inherited>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <!-- Artifact ids name the Spark line; installed POMs must have it spelled out. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.7.3</version>
        <configuration>
          <flattenMode>ossrh</flattenMode>
          <pomElements>
            <url>${owner.elements}</url>
            <developers>${owner.elements}</developers>
            <scm>${owner.elements}</scm>
          </pomElements>
          <outputDirectory>${project.build.directory}</outputDirectory>
        </configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>spark-3.5</id>
      <properties>
        <spark.line>3.5</spark.line>
        <build.folder>target/spark-3.5</build.folder>
        <spark.version>3.5.10</spark.version>
        <scala.binary.version>2.12</scala.binary.version>
        <arrow.version>12.0.1</arrow.version>
        <hadoop.version>3.3.4</hadoop.version>
        <spark-testing-base.version>3.5.0_1.5.2</spark-testing-base.version>
      </properties>
    </profile>
    <profile>
      <id>spark-4.0</id>
      <properties>
        <spark.line>4.0</spark.line>
        <build.folder>target/spark-4.0</build.folder>
        <spark.version>4.0.5</spark.version>
        <arrow.version>18.1.0</arrow.version>
        <hadoop.version>3.4.1</hadoop.version>
      </properties>
    </profile>
    <profile>
      <id>spark-4.1</id>
    </profile>
    <profile>
      <id>spark-4.2</id>
      <properties>
        <spark.line>4.2</spark.line>
        <build.folder>target/spark-4.2</build.folder>
        <spark.version>4.2.1</spark.version>
        <arrow.version>19.0.0</arrow.version>
        <hadoop.version>3.5.0</hadoop.version>
      </properties>
    </profile>
    <profile>
      <id>spark-4.3</id>
      <properties>
        <spark.line>4.3</spark.line>
        <build.folder>target/spark-4.3</build.folder>
        <spark.version>4.3.0</spark.version>
        <arrow.version>19.0.0</arrow.version>
        <hadoop.version>3.5.0</hadoop.version>
      </properties>
    </profile>
    <profile>
      <id>recent-jdk</id>
      <activation>
        <jdk>[24,)</jdk>
      </activation>
      <properties>
        <recent.jvm.flags>--sun-misc-unsafe-memory-access=allow</recent.jvm.flags>
      </properties>
    </profile>
    <profile>
      <!-- Huge pages save the tests many page faults. A JVM on another system refuses the flag. -->
      <id>linux</id>
      <activation>
        <os>
          <name>linux</name>
        </os>
      </activation>
      <properties>
        <linux.jvm.flags>-XX:+UseTransparentHugePages</linux.jvm.flags>
      </properties>
    </profile>
    <profile>
      <!-- What Maven Central asks for, and a test run or the launcher would wait for in vain. -->
      <id>release</id>
      <properties>
        <owner.elements>expand</owner.elements>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <executions>
              <execution>
                <!-- Just before the first POM is written. The jars hold none of these values. -->
                <id>owner</id>
                <phase>verify</phase>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <requireProperty>
                      <property>release.url</property>
                      <message>A release needs -Drelease.url=URL, the address of the public git repository.</message>
                    </requireProperty>
                    <requireProperty>
                      <property>release.developer</property>
                      <message>A release needs -Drelease.developer=NAME, the person or team that publishes it.</message>
                    </requireProperty>
                    <requireProperty>
                      <property>release.email</property>
                      <message>A release needs -Drelease.email=ADDRESS, at which its developer is reached.</message>
                    </requireProperty>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.3.1</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.11.2</version>
            <configuration>
              <excludePackageNames>${javadoc.hidden}</excludePackageNames>
              <release>17</release>
              <doclint>all,-missing</doclint>
              <notimestamp>true</notimestamp>
              <quiet>true</quiet>
              <detectOfflineLinks>false</detectOfflineLinks>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>sign</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-gpg-plugin</artifactId>
            <version>3.2.8</version>
            <executions>
              <execution>
                <goals>
                  <goal>sign</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- Error Prone on all code and NullAway on main code, with warnings as errors. -->
      <id>lint</id>
      <properties>
        <build.folder>target/lint-${spark.line}</build.folder>
        <!-- -Dlint.strict=false lists the warnings of every module in one run. -->
        <lint.strict>true</lint.strict>
        <error-prone>-Xplugin:ErrorProne -XepDisableWarningsInGeneratedCode</error-prone>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>${lint.strict}</failOnWarning>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
              <compilerArgs combine.children="append">
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${error-prone} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.sparkragged</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${error-prone} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=io.sparkragged</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
