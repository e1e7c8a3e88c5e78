//! The league's numbers for messages, components, entities and properties.

pub mod message {
    pub const SIMULATOR_CONNECT: i32 = 0x0105;
    pub const SIMULATOR_CONNECT_ERROR: i32 = 0x0109;
    pub const VIEWER_CONNECT: i32 = 0x010D;
    pub const VIEWER_CONNECT_ERROR: i32 = 0x0110;
    pub const CONNECT: i32 = 0x0112;
    pub const ACKNOWLEDGE: i32 = 0x0113;
    pub const CONNECT_OK: i32 = 0x0114;
    pub const CONNECT_ERROR: i32 = 0x0115;
    pub const SENSE: i32 = 0x0116;
    pub const SHUTDOWN: i32 = 0x0117;

    pub const REST: i32 = 0x1301;
    pub const MOVE: i32 = 0x1302;
    pub const LOAD: i32 = 0x1303;
    pub const UNLOAD: i32 = 0x1304;
    pub const SAY: i32 = 0x1305;
    pub const TELL: i32 = 0x1306;
    pub const EXTINGUISH: i32 = 0x1307;
    pub const RESCUE: i32 = 0x1308;
    pub const CLEAR: i32 = 0x1309;
    pub const CLEAR_AREA: i32 = 0x130A;
    pub const SUBSCRIBE: i32 = 0x130B;
    pub const SPEAK: i32 = 0x130C;
    pub const COMMANDS: std::ops::RangeInclusive<i32> = REST..=SPEAK;
}

pub mod component {
    pub const REQUEST_ID: i32 = 0x0201;
    pub const AGENT_ID: i32 = 0x0202;
    pub const REQUESTED_KINDS: i32 = 0x0205;
    pub const REASON: i32 = 0x020A;
    pub const ENTITIES: i32 = 0x020B;
    pub const AGENT_CONFIG: i32 = 0x020D;
    pub const TIME: i32 = 0x020E;
    pub const UPDATES: i32 = 0x020F;
    pub const HEARING: i32 = 0x0210;

    pub const TARGET: i32 = 0x1401;
    pub const DESTINATION_X: i32 = 0x1402;
    pub const DESTINATION_Y: i32 = 0x1403;
    pub const WATER: i32 = 0x1404;
    pub const PATH: i32 = 0x1405;
    pub const MESSAGE: i32 = 0x1406;
    pub const CHANNEL: i32 = 0x1407;
    pub const CHANNELS: i32 = 0x1408;
}

pub mod entity {
    pub const ROAD: i32 = 0x1102;
    pub const BLOCKADE: i32 = 0x1103;
    pub const BUILDING: i32 = 0x1104;
    pub const REFUGE: i32 = 0x1105;
    pub const HYDRANT: i32 = 0x1106;
    pub const GAS_STATION: i32 = 0x1107;
    pub const FIRE_STATION: i32 = 0x1108;
    pub const AMBULANCE_CENTRE: i32 = 0x1109;
    pub const POLICE_OFFICE: i32 = 0x110A;
    pub const CIVILIAN: i32 = 0x110B;
    pub const FIRE_BRIGADE: i32 = 0x110C;
    pub const AMBULANCE: i32 = 0x110D;
    pub const POLICE: i32 = 0x110E;
}

pub mod property {
    pub const X: i32 = 0x1206;
    pub const Y: i32 = 0x1207;
    pub const BLOCKADES: i32 = 0x1208;
    pub const REPAIR_COST: i32 = 0x1209;
    pub const FLOORS: i32 = 0x120A;
    pub const ATTRIBUTES: i32 = 0x120B;
    pub const FIERYNESS: i32 = 0x120D;
    pub const BROKENNESS: i32 = 0x120E;
    pub const BUILDING_CODE: i32 = 0x120F;
    pub const GROUND_AREA: i32 = 0x1210;
    pub const TOTAL_AREA: i32 = 0x1211;
    pub const APEXES: i32 = 0x1212;
    pub const EDGES: i32 = 0x1213;
    pub const POSITION: i32 = 0x1214;
    pub const DIRECTION: i32 = 0x1215;
    pub const POSITION_HISTORY: i32 = 0x1216;
    pub const STAMINA: i32 = 0x1217;
    pub const HIT_POINTS: i32 = 0x1218;
    pub const DAMAGE: i32 = 0x1219;
    pub const BURIEDNESS: i32 = 0x121A;
    pub const TRAVEL_DISTANCE: i32 = 0x121B;
    pub const WATER: i32 = 0x121C;
    pub const TEMPERATURE: i32 = 0x121D;
    pub const IMPORTANCE: i32 = 0x121E;
    pub const CAPACITY: i32 = 0x121F;
    pub const BED_CAPACITY: i32 = 0x1220;
    pub const OCCUPIED_BEDS: i32 = 0x1221;
    pub const REFILL_CAPACITY: i32 = 0x1222;
    pub const WAITING_LIST_SIZE: i32 = 0x1223;
}
