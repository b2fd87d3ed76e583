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

  <artifactId>spark-ragged-bridge-${spark.line}_${scala.binary.version}</artifactId>
  <name>spark-ragged: spark-bridge</name>
  <description>The copies between Spark and Arrow, and the shim over the versions of Spark.</description>

  <properties>
    <!-- Every package here is internal, and Maven Central takes no jar without Javadoc. -->
    <javadoc.hidden>none</javadoc.hidden>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.sparkragged</groupId>
      <artifactId>spark-ragged-arrow-kernels</artifactId>
      <version>${project.version}</version>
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

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>src/main/filtered</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
  </build>
</project>
