// The table in 3-D. Drag a thing to move it, drag elsewhere to orbit, and scroll to zoom.
import * as THREE from "./vendor/three.module.min.js";
import { byId } from "./dom.js";

const canvas = byId("scene");
const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera(38, 1, 0.05, 60);
const groups = { fixtures: new THREE.Group(), things: new THREE.Group(), route: new THREE.Group() };
const orbit = { turn: -0.72, tilt: 0.42, distance: 2.0, target: new THREE.Vector3(0.45, 0.16, 0.24) };
let renderer, poses = [], drag, pending;
export let selected;

const fromBytes = (colour) => new THREE.Color().setRGB(...colour.map((part) => part / 255), THREE.SRGBColorSpace);

// A scan has a `texture` with a `uv` for each vertex, or `colours` for each vertex.
function mesh({ vertices, triangles, colour, texture, uv, colours, pose, id }) {
  const geometry = new THREE.BufferGeometry().setIndex(triangles);
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(vertices, 3));
  geometry.setAttribute("normal", geometry.getAttribute("position")); // flat shading ignores it, but shadows need one
  const material = new THREE.MeshLambertMaterial({ color: fromBytes(colour), flatShading: true, side: THREE.DoubleSide });
  if (texture) {
    geometry.setAttribute("uv", new THREE.Float32BufferAttribute(uv, 2));
    material.map = new THREE.TextureLoader().load(texture, redraw);
    Object.assign(material.map, { colorSpace: THREE.SRGBColorSpace, wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping });
  }
  if (colours) {
    const linear = new Float32Array(colours.length);
    for (let at = 0; at < colours.length; at += 3) fromBytes(colours.slice(at, at + 3)).toArray(linear, at);
    geometry.setAttribute("color", new THREE.BufferAttribute(linear, 3));
    material.vertexColors = true;
  }
  return Object.assign(new THREE.Mesh(geometry, material), { castShadow: true, receiveShadow: true, userData: { pose, id } });
}

function fill(group, objects) {
  for (const old of group.children) { old.geometry.dispose(); old.material.map?.dispose(); old.material.dispose(); }
  group.clear();
  for (const object of objects) group.add(object);
}

function draw() {
  pending = null;
  for (const solid of [...groups.fixtures.children, ...groups.things.children]) {
    const pose = poses[solid.userData.pose];
    if (pose && solid !== drag?.solid) { solid.position.fromArray(pose); solid.quaternion.fromArray(pose, 3); }
    solid.material.emissive.setScalar(selected !== undefined && solid.userData.id === selected ? 0.12 : 0);
  }
  const { turn, tilt, distance, target } = orbit;
  camera.position.set(Math.cos(turn) * Math.cos(tilt), Math.sin(turn) * Math.cos(tilt), Math.sin(tilt));
  camera.position.multiplyScalar(distance).add(target);
  camera.lookAt(target);
  camera.aspect = canvas.clientWidth / canvas.clientHeight;
  camera.updateProjectionMatrix();
  renderer?.render(scene, camera);
}

const redraw = () => { pending ??= requestAnimationFrame(draw); };

export function showScene(changed) {
  for (const name of ["fixtures", "things"]) if (changed[name]) fill(groups[name], changed[name].map(mesh));
  if (changed.route) {
    const dot = (point) => new THREE.Mesh(new THREE.SphereGeometry(0.004, 6, 4).translate(...point), new THREE.MeshBasicMaterial({ color: 0x0a84d0 }));
    fill(groups.route, changed.route.map(dot));
  }
  poses = changed.poses ?? poses;
  if (changed.fixtures || changed.things || changed.route || changed.poses) redraw();
}

/** Where a thing is on the page. */
export function placeOf(id) {
  const { x, y } = groups.things.children.find((solid) => solid.userData.id === id).position.clone().project(camera);
  const box = canvas.getBoundingClientRect();
  return [box.left + ((x + 1) / 2) * box.width, box.top + ((1 - y) / 2) * box.height];
}

function rayAt(event) {
  const caster = new THREE.Raycaster();
  caster.setFromCamera(new THREE.Vector2((2 * event.offsetX) / canvas.clientWidth - 1, 1 - (2 * event.offsetY) / canvas.clientHeight), camera);
  return caster;
}

function follow(event) {
  if (drag.solid) {
    const level = new THREE.Plane(new THREE.Vector3(0, 0, 1), -drag.grip.z);
    const point = rayAt(event).ray.intersectPlane(level, new THREE.Vector3());
    if (point) drag.path.push(drag.solid.position.fromArray(drag.path[0]).add(point).sub(drag.grip).toArray());
  } else {
    orbit.turn -= event.movementX / 200;
    orbit.tilt = THREE.MathUtils.clamp(orbit.tilt + event.movementY / 200, 0.05, 1.5);
  }
  redraw();
}

/** `dropped` is given a thing's id and the path along which it was dragged. */
export function startScene(dropped) {
  camera.up.set(0, 0, 1);
  const sun = Object.assign(new THREE.DirectionalLight(0xffffff, 1.7), { castShadow: true });
  sun.position.set(1.2, -1.5, 2.8);
  Object.assign(sun.shadow.camera, { left: -1.3, right: 1.3, top: 1.3, bottom: -1.3, far: 6 });
  sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.bias = -0.002;
  scene.add(sun, new THREE.AmbientLight(0xffffff, 1.6), ...Object.values(groups));
  scene.background = new THREE.Color(0xe2e7ed);
  try {
    renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    renderer.shadowMap.enabled = true;
    renderer.setPixelRatio(devicePixelRatio);
  } catch {
    canvas.after("This browser has no WebGL, so the 3-D view is off.");
  }
  new ResizeObserver(() => { renderer?.setSize(canvas.clientWidth, canvas.clientHeight, false); redraw(); }).observe(canvas);
  canvas.onpointerdown = (event) => {
    const [hit] = rayAt(event).intersectObjects(groups.things.children.filter((solid) => solid.userData.id !== undefined));
    drag = { solid: hit?.object, grip: hit?.point, path: [hit?.object.position.toArray()] };
    selected = hit?.object.userData.id;
    byId("remove").disabled = !hit;
    canvas.setPointerCapture(event.pointerId);
    redraw();
  };
  canvas.onpointermove = (event) => drag && follow(event);
  canvas.onpointerup = () => {
    if (drag?.solid && drag.path.length > 2) dropped(selected, drag.path);
    drag = null;
    setTimeout(redraw, 150); // by then the robot has said where the thing is
  };
  canvas.onwheel = (event) => { orbit.distance = THREE.MathUtils.clamp(orbit.distance * 1.001 ** event.deltaY, 0.5, 14); redraw(); };
}
