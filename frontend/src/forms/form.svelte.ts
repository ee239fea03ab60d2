import { fieldsOf, type FormField } from './schema';
import { inputOf, read, type Input } from './values';

/** A form made from a JSON Schema, with what has been entered. */
export class SchemaForm {
  readonly fields: FormField[];
  readonly inputs: Input[];
  /** Errors show from the first try onwards. */
  attempts = $state(0);

  constructor(schema: unknown) {
    this.fields = fieldsOf(schema);
    this.inputs = $state(this.fields.map((field) => inputOf(field, field.initial)));
  }

  error(index: number): string | undefined {
    if (this.attempts === 0) return undefined;
    const reading = read(this.fields[index], this.inputs[index]);
    return 'error' in reading ? reading.error : undefined;
  }

  /** The fields that hold a valid value. */
  values(): Record<string, unknown> {
    const entries = this.fields.flatMap((field, index) => {
      const reading = read(field, this.inputs[index]);
      return 'value' in reading && reading.value !== undefined ? [[field.name, reading.value]] : [];
    });
    return Object.fromEntries(entries);
  }

  /** `null` if any field has an error. */
  submit(): Record<string, unknown> | null {
    this.attempts += 1;
    return this.fields.some((_, index) => this.error(index)) ? null : this.values();
  }
}
