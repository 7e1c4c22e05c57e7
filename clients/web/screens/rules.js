import "./first.js";
import { rulesView } from "../views/rules.js";

/** @type {PageScreen} */
export const rulesScreen = { open() {}, view: rulesView, title: () => "Rules" };
