import { callTool, ToolFailure } from '../shared/bridge';
import { box, button, element, heading, placeholder, text, toolbar } from '../shared/dom';
import { saveState, tellModel } from '../shared/host';
import { attempt, freshness, latestOnly, redraw, start } from '../shared/view';
import './meeting.css';

interface Slot {
  start: string;
  time: string;
  busy: string[];
  /** The topic of the meeting that the user has booked here. */
  booked: string | null;
}

interface Day {
  date: string;
  weekday: string;
  label: string;
  slots: Slot[];
}

/** The structured result of `schedule_meeting`. */
interface Availability {
  asOf: string;
  topic: string;
  participants: string[];
  timeZone: string;
  minutes: number;
  days: Day[];
}

interface Booking {
  topic: string;
  when: string;
  participants: string[];
  summary: string;
}

interface Draft {
  topic: string;
  participants: string[];
  date?: string;
  start?: string;
  booking?: Booking;
}

interface State {
  availability: Availability;
  draft: Draft;
}

let availability: Availability;
let draft: Draft;
let isBooking = false;

// The fields outlive each redraw, so that what is being typed does too.
const topicField = element('input', { id: 'topic', class: 'grow', maxlength: 200 });
const personField = element('input', { id: 'person', 'aria-label': 'Add a person', placeholder: 'Add a person…', maxlength: 80 });

const isFree = (slot: Slot) => slot.busy.length === 0;

function update(change: Partial<Draft>): void {
  draft = { ...draft, ...change };
  saveState({ availability, draft } satisfies State);
}

function choose(change: Partial<Draft>): void {
  update(change);
  redraw();
}

const acceptAvailability = latestOnly((data: Availability) => {
  availability = data;
  update({ participants: data.participants });
});
const refresh = (participants = draft.participants) => acceptAvailability(callTool('schedule_meeting', { participants }));

/** Counts a name that is typed but not yet added, so that no one is left out of a booking. */
const invited = () => [...draft.participants, personField.value].filter((name) => name.trim());

function addPerson(): void {
  const typed = personField.value;
  if (!typed.trim()) return personField.focus();
  void attempt('Could not add that person.', async () => {
    await refresh(invited());
    if (personField.value === typed) personField.value = '';
  });
}

function removePerson(name: string): Promise<void> {
  return attempt(`Could not remove ${name}.`, () => refresh(draft.participants.filter((other) => other !== name)));
}

function book({ start }: Slot): Promise<void> {
  return attempt('Could not book that time.', async () => {
    isBooking = true;
    try {
      const booking = await callTool<Booking>('meetings.book', { topic: draft.topic, start, participants: invited() });
      personField.value = '';
      update({ booking, participants: booking.participants, start: undefined });
      tellModel(booking.summary);
    } catch (error) {
      // Someone else may have taken the slot.
      if (error instanceof ToolFailure) await refresh().catch(console.warn);
      throw error;
    } finally {
      isBooking = false;
    }
  });
}

function bookAnother(): Promise<void> {
  return attempt('Could not load the free times.', async () => {
    await refresh();
    update({ booking: undefined });
  });
}

function people(): HTMLElement {
  const { participants } = draft;
  const chips = participants.map((name, index) => {
    const attributes = { id: `remove-${index}`, class: 'quiet', 'aria-label': `Remove ${name}` };
    return text('chip', name, participants.length > 1 && button(attributes, () => removePerson(name), '×'));
  });
  return box('people', ...chips, box('adder', personField, button({ id: 'add' }, addPerson, 'Add')));
}

function dayButton(day: Day, chosen: boolean): HTMLButtonElement {
  const free = `${day.slots.filter(isFree).length} free`;
  return button(
    { id: `day-${day.date}`, 'aria-pressed': chosen },
    () => choose({ date: day.date, start: undefined }),
    text('muted small', day.weekday),
    element('strong', {}, day.label),
    text('muted small', free),
  );
}

function slotButton(slot: Slot): HTMLButtonElement {
  const taken = slot.booked ? `booked: ${slot.booked}` : `busy: ${slot.busy.join(', ')}`;
  const name = `${slot.time}, ${isFree(slot) ? 'free' : taken}`;
  return button(
    {
      id: `slot-${slot.start}`,
      class: slot.booked ? 'booked' : undefined,
      title: name,
      'aria-label': name,
      'aria-pressed': isFree(slot) && slot.start === draft.start,
      'aria-disabled': !isFree(slot),
    },
    () => choose({ start: slot.start }),
    slot.time,
  );
}

function drawBooking({ topic, when, participants }: Booking) {
  return [
    box(
      'row',
      element('span', { class: 'tick good', 'aria-hidden': true }, '✓'),
      element(
        'div',
        { class: 'grow', role: 'status' },
        element('h1', { id: 'title', tabindex: -1 }, `Booked: ${topic}`),
        box('', when),
        box('muted', `With ${participants.join(', ')}`),
      ),
      button({ id: 'another' }, bookAnother, 'Book another'),
    ),
  ];
}

function draw() {
  if (draft.booking) return drawBooking(draft.booking);
  const { days, minutes, timeZone } = availability;
  const day = days.find(({ date }) => date === draft.date) ?? days.find(({ slots }) => slots.some(isFree));
  const slot = day?.slots.find((each) => each.start === draft.start && isFree(each));
  return [
    heading('Schedule a meeting', `${minutes} minutes · ${timeZone}`),
    box(
      'fields',
      element('label', { class: 'muted', for: 'topic' }, 'Topic'),
      topicField,
      text('muted', 'With'),
      people(),
    ),
    toolbar('segments days', 'Day', days.map((each) => dayButton(each, each === day))),
    day
      ? toolbar('slots', 'Time', day.slots.map(slotButton))
      : placeholder('No time suits everyone', 'Remove someone to see more.'),
    box(
      'row',
      day && slot ? text('grow', `${day.weekday} ${day.label} at ${slot.time}`) : text('grow muted', 'Pick a time.'),
      button({ id: 'book', class: 'primary', 'aria-disabled': !slot || isBooking }, () => slot && book(slot), 'Book meeting'),
    ),
    freshness(availability.asOf, refresh),
  ];
}

topicField.addEventListener('input', () => update({ topic: topicField.value }));
// Not a form: a host's sandbox need not allow submitting one.
personField.addEventListener('keydown', ({ key, isComposing }) => {
  if (key === 'Enter' && !isComposing) addPerson();
});

start<Availability, State>({
  open(data, saved) {
    availability = saved?.availability ?? data;
    draft = saved?.draft ?? { topic: data.topic, participants: data.participants };
    topicField.value = draft.topic;
  },
  draw,
});
