import java.io.File;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Files;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Scan;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Writes the metadata of seeded random tables, and plans random scans of them with Iceberg.
 *
 * <p>Arguments: a folder, the first seed, the number of tables, and the scans for each. Each scan
 * gives a line of tab-separated fields: the tasks, as {@code data:delete:delete} divided by spaces,
 * and then the arguments that ask {@code skep iceberg plan} for the same.
 */
public final class RandomIcebergTables {
  private static final Schema FIRST_SCHEMA =
      new Schema(NestedField.required(1, "id", Types.LongType.get()),
          NestedField.optional(2, "count", Types.IntegerType.get()),
          NestedField.optional(3, "word", Types.StringType.get()),
          NestedField.optional(4, "price", Types.DecimalType.of(9, 2)),
          NestedField.optional(5, "born", Types.DateType.get()),
          NestedField.optional(6, "seen", Types.TimestampType.withZone()),
          NestedField.optional(7, "ratio", Types.FloatType.get()),
          NestedField.optional(8, "blob", Types.BinaryType.get()),
          NestedField.optional(9, "flag", Types.BooleanType.get()),
          NestedField.optional(10, "doomed", Types.DoubleType.get()),
          NestedField.optional(11, "box",
              Types.StructType.of(NestedField.optional(12, "size", Types.LongType.get()))));
  private static final List<String> LETTERS = List.of("a", "b", "é", "名");
  private static final List<String> TRANSFORMS = List.of(
      "identity", "bucket[3]", "truncate[2]", "truncate[7]", "year", "month", "day", "hour");
  private static final Map<Operation, String> SYMBOLS =
      new TreeMap<>(Map.of(Operation.LT, "<", Operation.LT_EQ, "<=", Operation.GT, ">",
          Operation.GT_EQ, ">=", Operation.EQ, "=", Operation.NOT_EQ, "!="));

  private record Filter(Expression expression, String text) {}

  private record Contents(PartitionData partition, Metrics metrics) {}

  private final Random random;
  private final LocalOperations operations;
  private final Table table;
  private final Set<String> hasVector = new HashSet<>();
  private int names = 0;

  private RandomIcebergTables(String folder, int seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    operations = new LocalOperations(folder + "/" + seed);
    Map<String, String> properties =
        Map.of("format-version", String.valueOf(1 + seed % 3), "commit.manifest.min-count-to-merge",
            "4", "write.avro.compression-codec", pick(List.of("gzip", "uncompressed")));
    operations.commit(null,
        TableMetadata.newTableMetadata(
            FIRST_SCHEMA, PartitionSpec.unpartitioned(), operations.location, properties));
    table = new BaseTable(operations, "random");
  }

  /** See the class's comment. */
  public static void main(String[] arguments) {
    int first = Integer.parseInt(arguments[1]);
    for (int seed = first; seed < first + Integer.parseInt(arguments[2]); seed++) {
      RandomIcebergTables tables = new RandomIcebergTables(arguments[0], seed);
      tables.evolveSpec();
      tables.append("main");
      for (int step = 0; step < 24; step++) {
        tables.change();
      }
      for (int scan = 0; scan < Integer.parseInt(arguments[3]); scan++) {
        System.out.println(tables.scan());
      }
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  private int version() {
    return operations.current().formatVersion();
  }

  private static List<NestedField> columns(Schema schema) {
    return new TreeMap<>(TypeUtil.indexById(schema.asStruct()))
        .values()
        .stream()
        .filter(field -> field.type().isPrimitiveType())
        .toList();
  }

  /** Points close to each other give close values, some on the edges of partitions. */
  private Object valueAt(Type type, int point) {
    return switch (type.typeId()) {
      case BOOLEAN -> point > 0;
      case INTEGER -> point;
      case LONG -> (long) point;
      case FLOAT -> point == 0 && oneIn(2) ? -0f : point / 2f;
      case DOUBLE -> point == 0 && oneIn(2) ? -0d : point / 2d;
      case DECIMAL -> BigDecimal.valueOf(point * 3L, 2);
      case DATE -> point * 31 - random.nextInt(2);
      case TIMESTAMP -> point * 21_600_000_000L - random.nextInt(2);
      case BINARY -> ByteBuffer.wrap(new byte[] {(byte) (point / 4), (byte) point, 1});
      default -> {
        int code = point + 32;
        yield LETTERS.get(code / 16 % 4) + (oneIn(6) ? "" : LETTERS.get(code / 4 % 4))
            + (oneIn(3) ? "" : LETTERS.get(code % 4));
      }
    };
  }

  private static String sql(Type type, Object value) {
    return switch (type.typeId()) {
      case DATE -> "'" + LocalDate.ofEpochDay((Integer) value) + "'";
      case TIMESTAMP -> "'" + Instant.EPOCH.plusNanos((Long) value * 1000) + "'";
      case BINARY ->
        "X'" + HexFormat.of().formatHex(ByteBuffers.toByteArray((ByteBuffer) value)) + "'";
      case STRING -> "'" + value + "'";
      default -> value.toString();
    };
  }

  @SuppressWarnings("unchecked")
  private static Object apply(Transform<?, ?> transform, Type type, Object value) {
    return ((Transform<Object, Object>) transform).bind(type).apply(value);
  }

  private Object cellNear(NestedField column, int centre) {
    if (column.isOptional() && oneIn(6)) {
      return null;
    }
    Object value = valueAt(column.type(), centre + random.nextInt(5) - 2);
    if (value instanceof Float && oneIn(5)) {
      return Float.NaN;
    }
    return value instanceof Double && oneIn(5) ? (Object) Double.NaN : value;
  }

  /** Up to three values for each column, which all fall in one partition. */
  private Contents contents(PartitionSpec spec) {
    PartitionData partition = new PartitionData(spec.partitionType());
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, Long> nans = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    int rows = 1 + random.nextInt(3);
    for (NestedField column : columns(table.schema())) {
      int id = column.fieldId();
      Type type = column.type();
      int centre = 4 * (random.nextInt(7) - 3);
      List<Object> cells = new ArrayList<>();
      for (int row = 0; row < rows; row++) {
        cells.add(cellNear(column, centre));
      }
      for (PartitionField field : spec.getFieldsBySourceId(id)) {
        Object first = cells.get(0);
        Object value = apply(field.transform(), type, first);
        partition.set(spec.fields().indexOf(field), value);
        cells.replaceAll(
            cell -> Objects.equals(apply(field.transform(), type, cell), value) ? cell : first);
      }
      if (oneIn(4)) {
        continue;
      }
      values.put(id, (long) rows);
      cells.removeIf(Objects::isNull);
      nulls.put(id, (long) rows - cells.size());
      if (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE) {
        long before = cells.size();
        cells.removeIf(cell -> Double.isNaN(((Number) cell).doubleValue()));
        nans.put(id, before - cells.size());
      }
      if (!cells.isEmpty() && !oneIn(8)) {
        cells.sort(Comparators.forType(type.asPrimitiveType()));
        lower.put(id, Conversions.toByteBuffer(type, cells.get(0)));
        upper.put(id, Conversions.toByteBuffer(type, cells.get(cells.size() - 1)));
      }
    }
    return new Contents(
        partition, new Metrics((long) rows, null, values, nulls, nans, lower, upper));
  }

  private DataFile dataFile() {
    Contents contents = contents(table.spec());
    return DataFiles.builder(table.spec())
        .withPath("/data-" + ++names + ".parquet")
        .withFileSizeInBytes(100)
        .withPartition(contents.partition())
        .withMetrics(contents.metrics())
        .build();
  }

  private DeleteFile positionDeletes(DataFile target) {
    FileMetadata.Builder file = FileMetadata.deleteFileBuilder(table.specs().get(target.specId()))
                                    .ofPositionDeletes()
                                    .withPartition(target.partition())
                                    .withFileSizeInBytes(10)
                                    .withRecordCount(1);
    if (version() == 3) {
      return file.withPath("/vector-" + ++names + ".puffin")
          .withFormat(FileFormat.PUFFIN)
          .withReferencedDataFile(target.location())
          .withContentOffset(4)
          .withContentSizeInBytes(6)
          .build();
    }
    if (oneIn(3)) {
      file.withReferencedDataFile(target.location());
    } else if (oneIn(2)) {
      Map<Integer, ByteBuffer> bound = Map.of(MetadataColumns.DELETE_FILE_PATH.fieldId(),
          Conversions.toByteBuffer(Types.StringType.get(), target.location()));
      file.withMetrics(new Metrics(1L, null, null, null, null, bound, bound));
    }
    return file.withPath("/position-" + ++names + ".parquet").build();
  }

  private DeleteFile equalityDeletes(DataFile neighbour) {
    PartitionSpec spec = table.specs().get(oneIn(3) ? 0 : neighbour.specId());
    return FileMetadata.deleteFileBuilder(spec)
        .ofEqualityDeletes(pick(List.of(new int[] {1}, new int[] {2}, new int[] {3, 4})))
        .withPath("/equality-" + ++names + ".parquet")
        .withPartition(spec.specId() == 0 ? null : neighbour.partition())
        .withFileSizeInBytes(10)
        .withMetrics(contents(PartitionSpec.unpartitioned()).metrics())
        .build();
  }

  private void append(String branch) {
    AppendFiles append = oneIn(2) ? table.newAppend() : table.newFastAppend();
    for (int files = 1 + random.nextInt(6); files > 0; files--) {
      append.appendFile(dataFile());
    }
    append.toBranch(branch).commit();
  }

  private void deleteRows(List<DataFile> live) {
    RowDelta delta = table.newRowDelta();
    DataFile added = dataFile();
    delta.addRows(added);
    for (int files = 0; files < 4; files++) {
      DataFile target = oneIn(4) ? added : pick(live);
      if (oneIn(2)) {
        delta.addDeletes(equalityDeletes(target));
      } else if (version() == 2 || hasVector.add(target.location())) {
        delta.addDeletes(positionDeletes(target));
      }
    }
    delta.validateFromSnapshot(table.currentSnapshot().snapshotId()).commit();
  }

  private Transform<?, ?> transformFor(NestedField column) {
    return pick(TRANSFORMS.stream()
            .map(Transforms::fromString)
            .filter(transform -> transform.canTransform(column.type()))
            .toList());
  }

  private void evolveSpec() {
    List<PartitionField> fields =
        table.spec().fields().stream().filter(field -> !field.transform().isVoid()).toList();
    if (fields.size() > 1) {
      table.updateSpec().removeField(pick(fields).name()).commit();
      return;
    }
    NestedField column = pick(columns(table.schema())
            .stream()
            .filter(field -> !field.name().equals("doomed"))
            .filter(field -> table.spec().getFieldsBySourceId(field.fieldId()).isEmpty())
            .toList());
    String name = table.schema().findColumnName(column.fieldId());
    table.updateSpec()
        .addField("p" + ++names, Expressions.transform(name, transformFor(column)))
        .commit();
  }

  private void evolveSchema() {
    var update = table.updateSchema();
    switch (random.nextInt(5)) {
      case 0 -> update.updateColumn("count", Types.LongType.get());
      case 1 -> update.updateColumn("ratio", Types.DoubleType.get());
      case 2 -> update.renameColumn(table.schema().findColumnName(3), "word" + ++names);
      case 3 -> update.deleteColumn("doomed").addColumn("doomed", Types.StringType.get());
      default -> update.updateColumn("price", Types.DecimalType.of(20, 2));
    }
    update.commit();
  }

  private void change() {
    List<DataFile> live = new ArrayList<>();
    table.newScan().planFiles().forEach(task -> live.add(task.file()));
    live.sort(Comparator.comparing(DataFile::location));
    Snapshot current = table.currentSnapshot();
    switch (live.isEmpty() ? -1 : random.nextInt(16)) {
      case 0, 1 -> evolveSpec();
      case 2, 3 -> evolveSchema();
      case 4 -> table.newDelete().deleteFile(pick(live)).commit();
      case 5 -> table.rewriteManifests().clusterBy(file -> 0).commit();
      case 6 -> table.manageSnapshots().createTag("tag" + ++names, current.snapshotId()).commit();
      case 7 -> append("side");
      case 8 -> {
        if (version() == 2 && oneIn(2)) {
          table.updateProperties().set("format-version", "3").commit();
        } else if (current.parentId() != null) {
          table.manageSnapshots().rollbackTo(current.parentId()).commit();
        }
      }
      case 9, 10, 11, 12 -> {
        if (version() > 1) {
          deleteRows(live);
        } else if (oneIn(6)) {
          table.updateProperties().set("format-version", "2").commit();
        }
      }
      default -> append("main");
    }
  }

  private Filter predicate(Schema schema, NestedField column) {
    String name = schema.findColumnName(column.fieldId());
    Type type = column.type();
    int form = random.nextInt(10);
    if (form == 0) {
      return new Filter(Expressions.isNull(name), name + " is null");
    }
    if (form <= 2 && (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE)) {
      return new Filter(Expressions.isNaN(name), name + " is nan");
    }
    if (form <= 3 && type.typeId() == Type.TypeID.STRING) {
      String prefix = (String) valueAt(type, random.nextInt(29) - 14);
      return new Filter(Expressions.startsWith(name, prefix), name + " like '" + prefix + "%'");
    }
    // Iceberg 1.10 mistakes a transform of a column for its identity partition.
    boolean isPartition = table.specs().values().stream().anyMatch(
        spec -> spec.identitySourceIds().contains(column.fieldId()));
    Transform<?, ?> transform =
        !isPartition && oneIn(5) ? transformFor(column) : Transforms.identity();
    List<Object> values = new ArrayList<>();
    for (int count = form == 4 ? 3 : 1; count > 0; count--) {
      values.add(apply(transform, type, valueAt(type, random.nextInt(29) - 14)));
    }
    String list = values.stream()
                      .map(value -> sql(transform.getResultType(type), value))
                      .collect(Collectors.joining(", "));
    UnboundTerm<Object> term = Expressions.ref(name);
    String text = name;
    if (!transform.isIdentity()) {
      @SuppressWarnings("unchecked")
      Transform<?, Object> untyped = (Transform<?, Object>) transform;
      term = Expressions.transform(name, untyped);
      text = (transform + "(").replace("[", "(").replace("](", ", ") + name + ")";
    }
    if (values.size() > 1) {
      return new Filter(Expressions.in(term, values), text + " in (" + list + ")");
    }
    Operation operation = pick(List.copyOf(SYMBOLS.keySet()));
    return new Filter(Expressions.predicate(operation, term, values),
        text + " " + SYMBOLS.get(operation) + " " + list);
  }

  /** Iceberg 1.10 binds to the current schema too, so this names only columns that both share. */
  private Filter filter(Schema schema, int depth) {
    if (depth == 0 || oneIn(2)) {
      List<NestedField> choices = new ArrayList<>();
      for (NestedField column : columns(schema)) {
        int id = column.fieldId();
        if (schema.findColumnName(id).equals(table.schema().findColumnName(id))) {
          choices.add(column);
          table.specs().values().forEach(
              spec -> spec.getFieldsBySourceId(id).forEach(f -> choices.add(column)));
        }
      }
      return predicate(schema, pick(choices));
    }
    Filter a = filter(schema, depth - 1);
    if (oneIn(2)) {
      return new Filter(Expressions.not(a.expression()), "not (" + a.text() + ")");
    }
    Filter b = filter(schema, depth - 1);
    return oneIn(2)
        ? new Filter(Expressions.and(a.expression(), b.expression()), a.text() + " and " + b.text())
        : new Filter(Expressions.or(a.expression(), b.expression()),
              "(" + a.text() + " or " + b.text() + ")");
  }

  private String scan() {
    List<Long> line = SnapshotUtil.currentAncestorIds(table);
    int kind = random.nextInt(8);
    if (kind == 0 && line.size() > 1) {
      long after = pick(line.subList(1, line.size()));
      return plan(table.newIncrementalAppendScan().fromSnapshotExclusive(after),
          "--appended-after=" + after);
    }
    TableScan scan = table.newScan();
    if (kind == 1) {
      long id = pick(table.history()).snapshotId();
      return plan(scan.useSnapshot(id), "--snapshot=" + id);
    }
    if (kind == 2) {
      long time = pick(table.history()).timestampMillis() + random.nextInt(2);
      return plan(scan.asOfTime(time), "--snapshot=" + Instant.ofEpochMilli(time));
    }
    String ref = kind <= 4 ? pick(List.copyOf(new TreeSet<>(table.refs().keySet()))) : "main";
    return plan(scan.useRef(ref), "--snapshot=" + ref);
  }

  private <S extends Scan<S, FileScanTask, ?>> String plan(S scan, String argument) {
    Filter filter = filter(scan.schema(), 2);
    List<String> tasks = new ArrayList<>();
    for (FileScanTask task : scan.filter(filter.expression()).planFiles()) {
      tasks.add(task.file().location()
          + task.deletes()
              .stream()
              .map(file -> ":" + file.location())
              .collect(Collectors.joining()));
    }
    return String.join(
        "\t", String.join(" ", tasks), operations.location, argument, "--filter=" + filter.text());
  }

  /** A table in a local folder, with one writer. */
  private static final class LocalOperations implements TableOperations, FileIO {
    private final String location;
    private TableMetadata current;
    private int version = 0;

    LocalOperations(String location) {
      this.location = location;
    }

    @Override
    public TableMetadata current() {
      return current;
    }

    @Override
    public TableMetadata refresh() {
      return current;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata metadata) {
      String path = metadataFileLocation("v" + ++version + ".metadata.json");
      TableMetadataParser.write(metadata, newOutputFile(path));
      current = TableMetadataParser.read(this, path);
    }

    @Override
    public FileIO io() {
      return this;
    }

    @Override
    public String metadataFileLocation(String name) {
      return location + "/metadata/" + name;
    }

    @Override
    public LocationProvider locationProvider() {
      return LocationProviders.locationsFor(location, Map.of());
    }

    @Override
    public InputFile newInputFile(String path) {
      return Files.localInput(path);
    }

    @Override
    public OutputFile newOutputFile(String path) {
      return Files.localOutput(path);
    }

    @Override
    public void deleteFile(String path) {
      new File(path).delete();
    }
  }
}
