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

  <artifactId>spark-ragged-formats-${spark.line}_${scala.binary.version}</artifactId>
  <name>spark-ragged: formats</name>
  <description>Data sources for ragged columns.</description>

  <properties>
    <!-- Every package here is internal, and Maven Central takes no jar without Javadoc. -->
    <javadoc.hidden>none</javadoc.hidden>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.sparkragged</groupId>
      <artifactId>spark-ragged-bridge-${spark.line}_${scala.binary.version}</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- Spark 4 ships only a shaded copy, and Spark 3.5 a version from 2013. -->
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <version>4.36.2</version>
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
  </dependencies>
</project>
