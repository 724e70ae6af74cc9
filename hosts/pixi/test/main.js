// One process, so that the project is installed and built once.

import './drawing.js';
import './dress-up.js';
import './display-object.js';
import './loading.js';
import './sheets.js';
import './project.js';
