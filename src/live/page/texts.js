/* What the page says, in each language. The names in `problems` and `notices` are the server's. */

const en = {
  languageName: "English",
  labels: {
    language: "Language",
    join: "Join the test",
    joinHint: "You get one question at a time, and cannot go back to an earlier one.",
    name: "Your name",
    code: "Code",
    start: "Start",
    send: "Send answer",
    leave: "Sign out of this device",
    choose: "Choose an answer first.",
    offline: "No connection to the test. Trying again…",
    unsent: "No connection. Keep this page open, and your answer will be sent.",
    lastMinute: "One minute is left.",
    timeLeft: "Time left",
  },
  /** @type {(number: number, most: number) => string} */
  number: (number, most) => `Question ${number} of at most ${most}`,
  problems: {
    "wrong-code": "That code is not right. Check it and try again.",
    "bad-name": "Enter your name, in at most 80 characters.",
    "name-taken": "Somebody has joined under this name. If that was you, ask your teacher for a personal code.",
    "not-on-roster": "This name is not on the teacher’s list. Check how it is spelt.",
    "closed": "The test is closed to newcomers. Ask your teacher.",
    "full": "The test is full. Ask your teacher.",
    "unknown-token": "This device is signed out. Enter the personal code from your teacher, or the code of a new test.",
    "not-stored": "The teacher’s computer cannot store anything just now. Tell your teacher.",
    "offline": "The test cannot be reached. Check that you are on the right network.",
  },
  notices: {
    "paused": ["The test is paused", "It goes on here by itself when your teacher is ready."],
    "not-stored": [
      "The test is paused",
      "The teacher’s computer cannot store answers; its disk may be full. Tell your teacher. Your earlier answers are safe.",
    ],
    "finished": ["You have finished", "Your answers are saved. You can close this page."],
    "out-of-time": ["Your time is up", "The answers that you sent in time are saved. You can close this page."],
    "ended": ["The test has ended", "The answers that you sent in time are saved. You can close this page."],
  },
};

/** @typedef {typeof en} Texts */

/**
 * Model-translated.
 * @type {Texts}
 */
const de = {
  languageName: "Deutsch",
  labels: {
    language: "Sprache",
    join: "Am Test teilnehmen",
    joinHint: "Sie erhalten eine Frage nach der anderen und können nicht zu einer früheren zurück.",
    name: "Ihr Name",
    code: "Code",
    start: "Beginnen",
    send: "Antwort senden",
    leave: "Von diesem Gerät abmelden",
    choose: "Wählen Sie zuerst eine Antwort.",
    offline: "Keine Verbindung zum Test. Neuer Versuch läuft …",
    unsent: "Keine Verbindung. Lassen Sie diese Seite offen, dann wird Ihre Antwort gesendet.",
    lastMinute: "Es bleibt noch eine Minute.",
    timeLeft: "Verbleibende Zeit",
  },
  number: (number, most) => `Frage ${number} von höchstens ${most}`,
  problems: {
    "wrong-code": "Dieser Code stimmt nicht. Prüfen Sie ihn und versuchen Sie es noch einmal.",
    "bad-name": "Geben Sie Ihren Namen mit höchstens 80 Zeichen ein.",
    "name-taken": "Unter diesem Namen nimmt schon jemand teil. Falls Sie das sind, bitten Sie Ihre Lehrkraft um einen persönlichen Code.",
    "not-on-roster": "Dieser Name steht nicht auf der Liste der Lehrkraft. Prüfen Sie die Schreibweise.",
    "closed": "Der Test nimmt niemanden mehr auf. Fragen Sie Ihre Lehrkraft.",
    "full": "Der Test ist voll. Fragen Sie Ihre Lehrkraft.",
    "unknown-token": "Dieses Gerät ist abgemeldet. Geben Sie Ihren persönlichen Code oder den Code eines neuen Tests ein.",
    "not-stored": "Der Computer der Lehrkraft kann gerade nichts speichern. Sagen Sie Ihrer Lehrkraft Bescheid.",
    "offline": "Der Test ist nicht erreichbar. Prüfen Sie, ob Sie im richtigen Netzwerk sind.",
  },
  notices: {
    "paused": ["Der Test ist angehalten", "Er geht hier von selbst weiter, sobald Ihre Lehrkraft so weit ist."],
    "not-stored": [
      "Der Test ist angehalten",
      "Der Computer der Lehrkraft kann keine Antworten speichern; vielleicht ist sein Datenträger voll. Sagen Sie Ihrer " +
        "Lehrkraft Bescheid. Ihre bisherigen Antworten sind sicher.",
    ],
    "finished": ["Sie sind fertig", "Ihre Antworten sind gespeichert. Sie können diese Seite schließen."],
    "out-of-time": ["Ihre Zeit ist um", "Ihre rechtzeitig gesendeten Antworten sind gespeichert. Sie können diese Seite schließen."],
    "ended": ["Der Test ist beendet", "Ihre rechtzeitig gesendeten Antworten sind gespeichert. Sie können diese Seite schließen."],
  },
};

/** @type {Record<string, Texts>} */
export const languages = { en, de };
